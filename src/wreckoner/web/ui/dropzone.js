// A transparent file input covers the zone, so the browser handles clicks, keys and drops natively.
export default {
  inheritAttrs: false,
  props: { url: String, label: String, hint: String, maxTotalSize: Number },
  emits: ["rejected"],
  data: () => ({ isUploading: false, isDraggedOver: false }),
  template: `
    <label :class="['dropzone', { 'is-drag-target': isDraggedOver }]" :aria-busy="isUploading">
      <input type="file" multiple @change="uploadFiles" @dragenter="isDraggedOver =  true" @dragleave="isDraggedOver =  false" @drop="isDraggedOver =  false">
      <b>{{ isUploading ? "Sending…" : label }}</b>
      <small>{{ hint }}</small>
    </label>`,
  methods: {
    async uploadFiles({ target }) {
      const files = [...target.files];
      if (!files.length) return;
      const body = new FormData();
      for (const file of files) body.append("file", file);
      const isWithinLimit = files.reduce((sum, file) => sum + file.size, 0) <= this.maxTotalSize;
      this.isUploading = true;
      const response = isWithinLimit && (await fetch(this.url, { method: "POST", body }).catch(() => null));
      this.isUploading = false;
      target.value = "";
      if (!response?.ok) this.$emit("rejected");
    },
  },
};

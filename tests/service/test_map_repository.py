import os

import pytest

from wreckoner import Refusal
from wreckoner.engine.map_spec import Background, MapSpec
from wreckoner.formats.map_files import MapFile, MapImage
from wreckoner.service.map_repository import MapRepository


def create_map_file(name, image_data):
    image = MapImage(image_data, "image/png")
    background = Background(image=image.id, width=1, height=1)
    return MapFile(MapSpec(name=name, terrain=[".."], background=background), image)


def test_a_saved_map_is_not_overwritten_without_confirmation(tmp_path):
    repository, map_file = MapRepository(tmp_path), create_map_file("../Ford", b"first")
    repository.save_map(map_file)
    with pytest.raises(Refusal, match="Choose another name"):
        repository.save_map(create_map_file("../FORD", b"second"))
    assert repository.attach_image(MapRepository(tmp_path).load_maps()["../Ford"]) == map_file


def test_only_old_unreferenced_images_are_deleted(tmp_path):
    repository = MapRepository(tmp_path)
    saved, draft, old, recent = map_files = [create_map_file(name, name.encode()) for name in "abcd"]
    repository.save_map(saved)
    repository.drafts.save_draft("id", draft.spec)
    for map_file in map_files:
        repository.save_image(map_file.image)
        if map_file is not recent:
            os.utime(repository.find_image_path(map_file.image.id), (0, 0))
    repository.delete_unused_images()
    assert [file for file in map_files if not repository.find_image_path(file.image.id)] == [old]

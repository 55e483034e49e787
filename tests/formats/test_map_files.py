import io
import json
import struct
import zlib

import pytest
from PIL import Image

import wreckoner
from wreckoner import Encounter, Refusal, rules
from wreckoner.engine import resources
from wreckoner.formats.checking import check_files
from wreckoner.formats.map_export import export_map, read_map_file
from wreckoner.formats.map_files import MAX_IMAGE_BYTES, read_image, read_map

BOARD = """# A comment
size 3 2
option exit_roads_to_pavement false
hex 0101 0 "" ""
hex 0201 1 "woods:1;foliage_elev:2" "grass"
hex 0301 -2 "water:2" ""
hex 0102 0 "building:2:9;bldg_cf:40" ""
hex 0202 0 "water:1;bridge:2:19;bridge_cf:40" ""
hex 0302 3 "jungle:3;rough:1" ""
end
"""


def read_grid(text, name="map.yaml"):
    return read_map(name, text.encode(), []).spec.create_grid()


def create_image(format="PNG"):
    Image.new("RGB", (40, 20), "teal").save(buffer := io.BytesIO(), format)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "terrain: |\n  # . ~\n  . # ~\nelevation: |\n  -1 0 1\n  0 0 2\n",
        "terrain:\n  # . ~\n  . # ~\nelevation:\n  -1 0 1\n  0 0 2",
        "Terrain: >\n     #.~\n  .#~\n\nElevation: |- # levels\n\t\N{MINUS SIGN}1, 0, 1\n\t0, 0, 2\n",
        "terrain:\r\n- # . ~\r\n- . # ~\r\nelevation:\r\n  - -1 0 1\r\n  - 0 0 2\r\n",
        "terrain:\n  - [#, ., ~]\n  - [., #, ~]\nelevation: [[-1, 0, 1], [0, 0, 2]]\n",
        json.dumps({"terrain": ["#.~", ".#~"], "elevation": [[-1, 0, 1], [0, 0, 2]]}, indent=2),
        json.dumps({"$schema": "x", "terrain": "# . ~\n. # ~", "elevation": "-1 0 1\n0 0 2"}),
    ],
)
def test_every_row_syntax_parses_to_the_same_grid(text):
    grid = read_grid(text)
    assert (grid.terrain_rows, grid.elevation_rows) == (("#.~", ".#~"), ("-1 0 1", "0 0 2"))


@pytest.mark.parametrize(
    ("name", "text", "expected_message"),
    [
        ("a.yaml", "terrain: |\n  . .\n  . x\n", "a.yaml: terrain row 2, column 2: 'x'"),
        ("a.yaml", "terrain: |\n  . .\n  .\n", "terrain row 2, column 2"),
        ("a.yaml", "terrain: . .\nelevation: 0 1.5\n", "elevation row 1, column 2"),
        ("a.yaml", "terrain: |\n  ..\n\nscale: wide\n", "line 4: scale"),
        ("a.yaml", "name: Halberd", "not a map"),
        ("a.yaml", "terrain: ..\nbackground: a.png", "cannot be read from here"),
        ("a.board", BOARD.replace("0301 -2", "0301 x"), "line 6: row 1, column 3"),
        ("a.board", BOARD.replace("0302", "0402"), "row 2, column 4: it is outside"),
        ("a.board", BOARD.replace("0302", "0202"), "row 2, column 2: it is listed twice"),
        ("a.board", BOARD.replace("size 3 2", "size 3 3"), "row 3, column 1: it has no hex line"),
        ("a.board", BOARD.replace("water:2", "water"), "row 1, column 3: 'water'"),
        ("a.board", "size 999999 2", "from 1 to 200"),
    ],
)
def test_an_invalid_map_is_refused_with_the_error_location(name, text, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        read_grid(text, name)


def test_a_board_is_converted_whatever_its_extension():
    grid = read_grid(BOARD, "ford.txt")
    assert (grid.terrain_rows, grid.elevation_rows) == ((".t~", "#.T"), ("0 1 -2", "0 0 3"))


def test_long_board_labels_are_read_in_row_order():
    lines = [f'hex {c:02}{r:02} {c - r} "" ""' for r in range(1, 112) for c in range(1, 112)]
    grid = read_grid("\n".join(["size 111 111", *lines, "end"]), "large.board")
    assert [grid.elevation_rows[row - 1].split()[10] for row in (11, 111)] == ["0", "-100"]


@pytest.mark.parametrize("game_id", rules.list_game_ids())
def test_each_bundled_map_round_trips_through_export(game_id):
    for name in resources.load_maps(rules.load_game(game_id)):
        with Encounter.new(game_id) as encounter:
            encounter.do("map-load", map=name)
            expected_key = encounter.world().battle_map.key
            encounter.do("map-load", map=read_map("a.yaml", export_map(encounter).encode(), []).spec)
            assert encounter.world().battle_map.key == expected_key


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_an_image_in_the_maps_directory_is_stored_and_exported(tmp_path, format):
    (tmp_path / "ford.img").write_bytes(create_image(format))
    (path := tmp_path / "ford.yaml").write_text("name: 'no: #1'\nterrain: . .\nbackground: ford.img\n")
    assert check_files([path])[0].holds == "map no: #1: 2 by 1 hexes, with a picture"
    with Encounter.new("swn") as encounter:
        encounter.do("map-load", map=wreckoner.load_map(path, encounter))
        original, copy = read_map_file(encounter), read_map("a.yaml", export_map(encounter).encode(), [])
    assert original.image == copy.image == (create_image(format), f"image/{format.lower()}")
    assert (copy.spec.name, copy.spec.background) == ("no: #1", original.spec.background)


def create_png_header(width, height):
    """Return a PNG whose header declares the given dimensions but whose pixel data does not match them."""
    data, header = create_image(), b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize(
    ("create_data", "expected_code"),
    [
        (lambda: create_image() + bytes(MAX_IMAGE_BYTES), "image_too_large"),
        (lambda: create_png_header(8000, 8000), "image_too_many_pixels"),
        (lambda: create_png_header(90_000, 90_000), "image_too_many_pixels"),
        (lambda: create_image()[:60], "invalid_image"),
        (lambda: create_image("GIF"), "invalid_image"),
    ],
)
def test_an_invalid_image_is_refused(create_data, expected_code):
    with pytest.raises(Refusal) as error:
        read_image("a.png", create_data())
    assert error.value.code == expected_code

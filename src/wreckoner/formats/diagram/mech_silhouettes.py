"""Front-view silhouettes of the humanoid and the walker."""

from functools import cache

from wreckoner.formats.diagram.shapes import (
    ShapeGroup,
    Silhouette,
    Transform,
    create_fixed_layout,
    create_layout_by_count,
    parse_shapes,
)
from wreckoner.formats.diagram.shared_shapes import LIMB, MAST, POD, SHOULDERS, THRUSTER, WING

MIRRORED_ROLES = frozenset({"arm", "leg", "pod", "wing", "thruster"})

TORSO = parse_shapes("""
    whole strut 0,30 7,30 9,44 14,70 12,100 0,100
    pair plate 13,44 16,30 25,28 30,44
    pair shade 13,44 16,30 25,28 30,44
    whole plate 0,72 17,72 13,88 0,90
    whole shade 0,72 17,72 15,82 0,84
    whole plate 0,45 10,44 14,38 31,41 36,54 29,71 15,79 0,80
    pair lit 10,44 14,38 31,41 34,49 13,49
    pair shade 33,62 29,71 15,79 8,79 14,68
    pair strut 17,53 30,53 29,56.5 17,57
    pair strut 17,60 28,59 26.5,62.5 17,64
    pair plate 9,93 23,89 31,108 14,113
    pair shade 13,107 28,102 31,108 14,113
    whole plate 0,92 9,91 8,108 4,118 0,118
    whole lit 0,92 9,91 8.5,98 0,101
""").replace_mounts(
    Transform(-22, 36, -72, 0.8, True),
    Transform(22, 36, -72, 0.8),
    Transform(24, 94, 62, 0.55),
    Transform(-24, 94, 62, 0.55, True),
)
HATCH = parse_shapes("""
    whole plate 0,49 9,49 12,57 8,73 0,78
    whole glass 0,53 6,53 8,58 5.5,65 0,67
""")
HEADS = (
    parse_shapes("""
        pair plate 9,-19 20,-36 15,-11 10,-7
        whole plate 0,-26 7,-25 12,-19 12,-7 6,1 0,3
        pair shade 12,-10 12,-7 6,1 3,2 4,-6
        whole glass 0,-13.5 10,-17 9,-11 3,-8 0,-9
        whole plate 0,-31 3,-27 2.2,-18 0,-15
    """),
    parse_shapes("""
        pair strut 9,-17 15,-15 15,-5 9,-4
        whole plate 0,-27 6,-25 11,-18 11,-6 5,3 0,5
        whole lit 0,-27 6,-25 11,-18 0,-20
        whole glass 0,-16 9,-17 8.5,-12 2.5,-10.5 2,-1 0,0
        whole plate 0,-39 2.5,-27 2,-21 0,-19
    """),
    parse_shapes("""
        strut 9,-18 12,-36 14,-17
        whole plate 0,-23 8,-23 14,-16 14,-4 8,2 0,2
        whole lit 0,-23 8,-23 14,-16 0,-17
        whole strut 0,-15 11.5,-14 11.5,-8 0,-7
        whole glass 0,-15.5 3,-14.5 4.5,-11 3,-7.5 0,-6.5
        pair seam 2.5,-4 2.5,2
    """),
)
LEG = parse_shapes("""
    strut -4,-6 8,-6 15,40 19,84 8,84 2,40
    plate -7,2 11,-1 18,25 14,35 1,36 -5,24
    shade -7,2 -1,1 2,23 5,36 1,36 -5,24
    plate 6,79 14,74 23,78 34,88 34,93 -1,93 -1,87
    shade -1,88 34,88 34,93 -1,93
    seam 11,93 12,83 20,83 24,93
    plate 0,44 18,39 28,55 29,78 21,73 9,74 3,81 -2,60
    shade 0,44 6,43 6,60 9,74 3,81 -2,60
    strut 19,58 24,57 24.5,67 20,65
    plate 2,34 9,28 17,32 18,45 11,54 3,47
    lit 2,34 9,28 17,32 10,38
""").replace_mounts(Transform(26, 87, -22, 0.45), Transform(22, 50, -50, 0.5))
SKIRT = parse_shapes("""
    whole glass 0,140 14,140 0,172
    whole strut 0,126 18,126 22,143 0,143
    whole plate 0,100 20,100 36,128 28,136 0,136
    whole shade 0,128 36,128 28,136 0,136
""")
REACTOR = parse_shapes("""
    whole plate 0,79 10,79 12,85 8,92 0,92
    whole glass 0,83 5.5,83 6.5,85.5 4.5,88.5 0,88.5
""")


def _create_arm_layouts(
    arm: ShapeGroup, x: float, y: float, rotation: float, scale: float
) -> list[list[ShapeGroup]]:
    return [
        [arm.move_to(x, y, rotation, scale)],
        [arm.move_to(x + 3, y + 3, -38, 0.85 * scale), arm.move_to(x - 8, y + 31, -6, 0.72 * scale)],
        [
            arm.move_to(x + 4 - 5 * index, y - 3 + 22 * index, -78 + 36 * index, 0.66 * scale)
            for index in range(3)
        ],
    ]


def _create_head_layouts(head: ShapeGroup, y: float, spacing: float) -> list[list[ShapeGroup]]:
    return [
        [head.move_to(0, y)],
        [head.move_to(side * spacing * 0.62, y, side * 8, 0.8) for side in (-1, 1)],
        [
            head.move_to(0, y, 0, 0.8),
            *(head.move_to(side * spacing, y - 2, side * 16, 0.64) for side in (-1, 1)),
        ],
    ]


@cache
def create_humanoid(variant_index: int, has_wings: bool) -> Silhouette:
    """Return a humanoid. `variant_index`, below `HUMANOID_VARIANT_COUNT`, selects the head and shoulders."""
    head_index, shoulder_index = divmod(variant_index, len(SHOULDERS))
    return Silhouette(
        slots={
            "wing": create_fixed_layout(WING.move_to(22, 36)),
            "thruster": create_fixed_layout(THRUSTER.move_to(35, 78, -10, 0.9)),
            "pod": create_fixed_layout(POD.move_to(43, 27, 4), POD.move_to(78, 24, 14, 0.75)),
            "leg": create_layout_by_count(
                [LEG.move_to(16, 104)],
                [LEG.move_to(13, 104, 4), LEG.move_to(30, 106, -22, 0.92)],
                [
                    LEG.move_to(11, 104, 6, 0.95),
                    LEG.move_to(26, 108, -16, 0.88),
                    LEG.move_to(36, 108, -42, 0.8),
                ],
            ),
            "arm": create_layout_by_count(
                *_create_arm_layouts(LIMB + SHOULDERS[shoulder_index], 36, 51, -4, 1)
            ),
            "body": create_fixed_layout(TORSO),
            "head": create_layout_by_count(
                *_create_head_layouts(HEADS[head_index].replace_mounts(Transform(10, -22, -24, 0.36)), 40, 22)
            ),
            "engine": create_fixed_layout(REACTOR),
            "cockpit": create_fixed_layout(HATCH),
        },
        mirrored_roles=MIRRORED_ROLES,
        default_shapes={
            "leg": SKIRT,
            "wing": WING.move_to(22, 36).add_mirror_image().replace_mounts() if has_wings else ShapeGroup(),
        },
    )


HUMANOID_VARIANT_COUNT = len(HEADS) * len(SHOULDERS)

HULL = parse_shapes("""
    whole strut 0,96 26,96 30,116 12,124 0,124
    whole plate 0,108 15,108 13,126 6,133 0,133
    whole shade 0,108 15,108 14,118 0,120
    pair plate 20,52 24,40 40,42 46,60
    pair shade 20,52 24,40 40,42 46,60
    whole plate 0,48 18,48 24,53 43,55 50,74 41,97 20,109 0,112
    whole lit 0,48 18,48 24,53 43,55 46,63 20,62 15,57 0,57
    pair shade 46,85 41,97 20,109 0,112 0,103 19,99
    pair strut 27,69 42,70 43,74 27,73
    pair strut 26,77 43,78 41.5,82 25,81
""").replace_mounts(
    Transform(-30, 48, -74, 0.85, True),
    Transform(-42, 54, -52, 0.75, True),
    Transform(30, 48, -74, 0.85),
    Transform(42, 54, -52, 0.75),
)
CANOPY = parse_shapes("""
    whole plate 0,62 14,62 21,73 15,95 0,101
    whole glass 0,67 11,67 16,74 12,86 0,89
    pair seam 5,67 6,88
""")
WALKER_FRONT_LEG = parse_shapes("""
    strut -6,-6 6,-8 32,20 26,72 15,72 19,26
    plate -4,-8 12,-14 36,10 33,24 20,27 -3,8
    shade -3,8 -3,1 21,19 34,17 33,24 20,27
    plate 16,34 37,28 39,42 30,64 15,65 12,48
    shade 16,34 22,32 20,48 21,65 15,65 12,48
    plate 20,16 33,9 42,20 38,34 27,40 18,30
    lit 20,16 33,9 42,20 29,23
    plate 14,68 28,68 44,79 46,86 31,86 28,80 14,80 11,86 -3,86 0,78
    plate 16,72 26,72 28,87 14,87
""").replace_mounts(Transform(36, 78, -20, 0.45), Transform(38, 38, -20, 0.5))
WALKER_REAR_LEG = parse_shapes("""
    strut -4,2 38,-22 46,-14 58,84 51,84 37,-8 0,14
    plate 2,-3 30,-22 38,-8 8,12
    shade 5,5 34,-15 38,-8 8,12
    plate 47,66 60,64 62,82 68,92 44,92 48,82
    shade 46,87 65,87 68,92 44,92
    plate 33,-20 44,-32 56,-20 65,24 60,60 48,62 38,22
    shade 33,-20 42,-14 49,22 53,61 48,62 38,22
    lit 33,-20 44,-32 56,-20 42,-14
""").replace_mounts(Transform(58, 82, -20, 0.45), Transform(52, -18, -40, 0.5))
_PLACED_FRONT_LEG, _PLACED_REAR_LEG = WALKER_FRONT_LEG.move_to(20, 110), WALKER_REAR_LEG.move_to(36, 96)

WALKER = Silhouette(
    slots={
        "wing": create_fixed_layout(WING.move_to(30, 50)),
        "thruster": create_fixed_layout(THRUSTER.move_to(14, 112, 0, 0.9)),
        "pod": create_layout_by_count(
            [POD.move_to(36, 38, 0, 1.15)], [POD.move_to(32, 38), POD.move_to(64, 44, 12, 0.8)]
        ),
        "leg": create_layout_by_count(
            [_PLACED_FRONT_LEG],
            [_PLACED_FRONT_LEG, _PLACED_REAR_LEG],
            [
                WALKER_FRONT_LEG.move_to(12, 114, 0, 0.94),
                WALKER_REAR_LEG.move_to(32, 104, 0, 0.9),
                WALKER_REAR_LEG.move_to(46, 84, -16, 0.86),
            ],
            [
                WALKER_FRONT_LEG.move_to(10, 116, 0, 0.9),
                *(WALKER_REAR_LEG.move_to(30 + 9 * n, 112 - 19 * n, -19 * n, 0.8) for n in range(3)),
            ],
        ),
        "arm": create_layout_by_count(*_create_arm_layouts(LIMB + SHOULDERS[2], 49, 64, -8, 0.92)),
        "body": create_fixed_layout(HULL),
        "head": create_layout_by_count(*_create_head_layouts(MAST, 48, 20)),
        "engine": create_fixed_layout(REACTOR.move_to(0, 26)),
        "cockpit": create_fixed_layout(CANOPY),
    },
    mirrored_roles=MIRRORED_ROLES,
    default_shapes={"leg": _PLACED_FRONT_LEG.add_mirror_image().replace_mounts()},
)

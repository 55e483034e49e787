"""The front-view silhouette of a person on foot."""

from dataclasses import replace

from wreckoner.formats.diagram.shapes import Silhouette, Transform, create_fixed_layout, parse_shapes
from wreckoner.formats.diagram.shared_shapes import HAND

HEAD = parse_shapes("""
    whole plate 0,-8 4.5,-8 5,2 0,4
    whole shade 0,-8 4.5,-8 4.7,-2 0,-1
    whole plate 0,-28 9,-26 10,-16 8,-9 4,-5 0,-4
    whole plate 0,-34 6,-33 10.5,-29 12.5,-22 13,-19 0,-21
    whole lit 0,-34 6,-33 10.5,-29 0,-29
    pair seam 2.5,-16 6,-16
    seam -2.5,-9.5 2.5,-9.5
""")
TORSO = parse_shapes("""
    whole plate 0,40 7,37 19,42 21,52 17,70 15,86 18,104 0,110
    pair lit 7,37 19,42 20,47 7,43
    pair shade 17,70 15,86 11,86 13,66
    pair seam 4,55 13,55 13,64 4,64 4,55
    seam 0,41 0,87
    whole strut 0,87 15.3,87 16,92 0,92
""").replace_mounts(
    Transform(-33, 106, 62, 0.8, True),
    Transform(33, 106, 62, 0.6),
    Transform(14, 52, -62, 0.6),
    Transform(-14, 52, -62, 0.6, True),
)
WRIST = Transform(32, 98, -10, 0.62)
ARM = replace(
    parse_shapes("""
        plate 17,42 23,43 27,49 32,73 36,98 28,100 22,76 17,58
        shade 17,58 20,56 25,75 30.5,99.5 28,100 22,76
        seam 22,76 32,73
    """),
    mounts=(Transform(33, 106, 62, 0.8),),
    wrist=WRIST,
)
LEG = parse_shapes("""
    plate 0.5,100 18,100 20,122 19,146 19,176 8,176 6,148 1,116
    shade 1,116 4,114 9,148 10.5,176 8,176 6,148
    seam 7,146 19,144
    strut 8,174 19,174 19,185 26,190 26,194 7,194
""").replace_mounts(Transform(22, 189, -22, 0.3))

PERSON = Silhouette(
    slots={
        "leg": create_fixed_layout(LEG),
        "arm": create_fixed_layout(ARM),
        "body": create_fixed_layout(TORSO),
        "head": create_fixed_layout(HEAD.move_to(0, 38)),
    },
    mirrored_roles=frozenset({"arm", "leg"}),
    default_shapes={
        "leg": LEG.add_mirror_image(),
        "arm": replace(HAND.apply_transform(WRIST) + ARM, wrist=None).add_mirror_image(),
        "head": HEAD.move_to(0, 38),
    },
)

"""Side-view silhouettes of the vehicle and the boat, and the top-view silhouette of the flier."""

from dataclasses import replace

from wreckoner.formats.diagram.shapes import (
    Silhouette,
    Transform,
    create_fixed_layout,
    create_layout_by_count,
    create_regular_polygon,
    join_shapes,
    parse_shapes,
)
from wreckoner.formats.diagram.shared_shapes import ARM, MAST, POD, THRUSTER, TURRET

VEHICLE_BODY = parse_shapes("""
    strut -72,128 72,128 66,146 -68,146
    strut -30,86 -27,77 -17,77 -14,86
    plate -52,98 -44,84 10,84 18,98
    shade -52,98 -44,84 10,84 18,98
    plate -86,106 -78,96 56,96 88,114 90,126 80,136 70,122 42,122 34,136 18,136 10,122 -70,122 -78,136 -86,130
    lit -86,106 -78,96 56,96 75,106
    shade -86,117 88,117 90,126 80,136 70,122 42,122 34,136 18,136 10,122 -70,122 -78,136 -86,130
    seam -34,97 -34,117
    seam 14,97 14,117
    strut -26,109 6,109 4,113 -28,113
    glass 76,110 81,110 87,114 87,117 76,117
""").replace_mounts(
    Transform(-26, 73, -11, 1.15), Transform(64, 101, -10, 0.72), Transform(-52, 88, -40, 0.8)
)
CAB = parse_shapes("""
    plate 14,98 20,74 46,74 66,98
    lit 19,78 20,74 46,74 49,78
    glass 24,81 46,81 56,93 21,93
    seam 37,81 37,93
""").replace_mounts(Transform(28, 69, -6, 0.75))
ENGINE_BLOCK = parse_shapes("""
    strut -79,84 -81,64 -75,62 -72,84
    strut -69,84 -70,69 -64,67 -62,84
    plate -84,104 -82,84 -77,80 -58,80 -52,88 -52,104
    lit -82,84 -77,80 -58,80 -55,84
    strut -77,89 -58,89 -58,92 -77,92
    strut -77,96 -58,96 -58,99 -77,99
""")
WHEEL = (
    create_regular_polygon("strut", 18, 12)
    + create_regular_polygon("plate", 12)
    + create_regular_polygon("shade", 7)
    + create_regular_polygon("strut", 3.5, 6)
)
TRACKS = parse_shapes("""
    strut -88,132 -80,122 80,122 90,132 74,160 -72,160
    plate -84,124 -78,117 78,117 86,124 80,136 -79,136
    shade -82,131 83,131 80,136 -79,136
""") + join_shapes(
    (create_regular_polygon("plate", 9.5) + create_regular_polygon("strut", 3, 6)).move_to(x, 147)
    for x in range(-60, 61, 24)
)
WHEEL_LAYOUTS = [
    [join_shapes(WHEEL.move_to(x, 143) for x in (-50, -11, 56))],
    *(
        [WHEEL.move_to(56 - 112 * n / (count - 1), 143, 0, min(1, 3.6 / count)) for n in range(count)]
        for count in range(2, 9)
    ),
]

VEHICLE = Silhouette(
    slots={
        "head": create_fixed_layout(
            MAST.move_to(-50, 68, 0, 0.8) + parse_shapes("strut -52,68 -48,68 -48,92 -52,92"),
            MAST.move_to(44, 74, 0, 0.6),
        ),
        "arm": create_fixed_layout(
            ARM.move_to(52, 100, -80, 0.6), ARM.move_to(62, 92, -110, 0.6).mirror_horizontally()
        ),
        "thruster": create_fixed_layout(THRUSTER.move_to(-72, 112, 90, 0.9)),
        "body": create_fixed_layout(VEHICLE_BODY),
        "pod": create_fixed_layout(TURRET.move_to(-16, 82), POD.move_to(-66, 70, 0, 0.7)),
        "engine": create_fixed_layout(ENGINE_BLOCK),
        "cockpit": create_fixed_layout(CAB),
        "leg": create_layout_by_count(*WHEEL_LAYOUTS),
    },
    default_shapes={"leg": WHEEL_LAYOUTS[0][0], "cockpit": CAB.replace_mounts()},
)
TRACKED_VEHICLE = replace(
    VEHICLE, slots={**VEHICLE.slots, "leg": create_layout_by_count([TRACKS], *WHEEL_LAYOUTS[1:])}
)

BOAT_HULL = parse_shapes("""
    plate -52,118 -46,98 30,98 42,116
    shade -49,108 36,108 42,116 -52,118
    strut -38,102 -30,102 -30,106 -38,106
    strut -24,102 -16,102 -16,106 -24,106
    strut -10,102 -2,102 -2,106 -10,106
    plate -92,118 22,118 34,112 100,106 80,136 62,152 -66,152 -88,138
    lit -92,118 22,118 34,112 100,106 96,112 36,118 24,124 -91,124
    shade -88,138 78,138 62,152 -66,152
    seam -88,138 78,138
    seam -40,124 -40,138
    seam 10,124 10,138
    strut 68,119 78,118 75,124 68,124
""").replace_mounts(
    Transform(48, 107, -14, 0.9), Transform(-58, 113, -14, 0.7, True), Transform(60, 143, 0, 0.6)
)
BRIDGE = parse_shapes("""
    plate -12,99 -8,74 22,74 32,82 27,99
    lit -8.5,78 -8,74 22,74 27,78
    glass -2,81 24,81 27,84 25,89 -3,89
    seam 8,81 8,89
    seam 17,81 17,89
""").replace_mounts(Transform(14, 70, -10, 0.55))
FUNNEL = parse_shapes("""
    strut -43,72 -44,66 -28,68 -26,74
    plate -42,99 -45,71 -25,73 -18,99
    shade -42,99 -45,71 -38,72 -34,99
    seam -44,79 -23,81
""")
PROPELLER = parse_shapes("""
    strut -88,153 -58,148 -58,154 -88,157
    plate -86,155 -92,141 -84,141 -82,155 -84,169 -92,169
    plate -74,146 -52,148 -56,161 -72,163
""")
BOAT_MAST = MAST.move_to(2, 74)

BOAT = Silhouette(
    slots={
        "head": create_fixed_layout(BOAT_MAST, MAST.move_to(-54, 116, 0, 0.8)),
        "arm": create_fixed_layout(
            ARM.move_to(34, 104, -95, 0.55), ARM.move_to(52, 106, -100, 0.55).mirror_horizontally()
        ),
        "leg": create_fixed_layout(
            PROPELLER, PROPELLER.move_to(44, 6), PROPELLER.move_to(88, 6), PROPELLER.move_to(128, 4)
        ),
        "pod": create_fixed_layout(
            TURRET.move_to(58, 108, -5, 0.75), TURRET.move_to(70, 116, 0, 0.65).mirror_horizontally()
        ),
        "engine": create_fixed_layout(FUNNEL),
        "cockpit": create_fixed_layout(BRIDGE),
        "body": create_fixed_layout(BOAT_HULL),
    },
    default_shapes={
        "leg": PROPELLER,
        "engine": FUNNEL,
        "cockpit": BRIDGE.replace_mounts(),
        "head": BOAT_MAST.replace_mounts(),
    },
)

FUSELAGE = parse_shapes("""
    pair plate 8,48 30,66 30,72 10,68
    pair plate 16,146 46,172 46,184 14,172
    pair shade 15,164 46,178 46,184 14,172
    whole plate 0,4 6,22 11,52 12,76 24,88 24,136 16,168 0,172
    shade 0,4 6,22 11,52 12,76 24,88 24,136 16,168 0,172
    pair strut 14,84 21,90 21,96 14,92
    whole plate 0,80 7,88 7,134 0,150
    lit 0,80 -7,88 -7,134 0,150
""").replace_mounts(
    *(
        Transform(-x if flip else x, y, -90, 0.75, flip)
        for x, y in ((42, 99), (63, 110), (19, 62))
        for flip in (True, False)
    )
)
FLIER_WING = parse_shapes("""
    plate 90,108 94,100 97,112 97,152 90,146
    plate 20,84 44,100 92,126 92,144 52,138 20,146
    lit 20,84 44,100 92,126 92,131 42,108 20,96
    shade 20,136 52,129 92,138 92,144 52,138 20,146
    seam 52,114 52,138
""").replace_mounts(Transform(80, 119, -90, 0.65))
FLIER_CANOPY = parse_shapes("""
    whole plate 0,32 7,40 9,64 5,76 0,78
    whole glass 0,37 4.5,43 6,62 3,71 0,72
    seam -5,52 5,52
""")
NOSE = parse_shapes("whole plate 0,0 6,16 8,30 0,27").replace_mounts(Transform(0, 16, -90, 0.4))
_NACELLE = THRUSTER.move_to(31, 124, 0, 1.05)

FLIER = Silhouette(
    slots={
        "arm": create_fixed_layout(ARM.move_to(26, 100, -140, 0.6)),
        "wing": create_fixed_layout(FLIER_WING),
        "body": create_fixed_layout(FUSELAGE),
        "pod": create_fixed_layout(POD.move_to(56, 134, 0, 0.7), POD.move_to(78, 142, 0, 0.55)),
        "leg": create_fixed_layout(_NACELLE, THRUSTER.move_to(50, 138, 0, 0.75)),
        "thruster": create_fixed_layout(THRUSTER.move_to(68, 138, 0, 0.6)),
        "engine": create_fixed_layout(THRUSTER.move_to(0, 140, 0, 1.1)),
        "head": create_fixed_layout(NOSE),
        "cockpit": create_fixed_layout(FLIER_CANOPY),
    },
    mirrored_roles=frozenset({"arm", "wing", "pod", "leg", "thruster"}),
    is_top_view=True,
    default_shapes={
        "wing": FLIER_WING.add_mirror_image().replace_mounts(),
        "leg": _NACELLE.add_mirror_image(),
        "cockpit": FLIER_CANOPY,
    },
)

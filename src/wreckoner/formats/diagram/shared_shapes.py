"""Shapes that several silhouettes use. Each has its attachment point at the origin."""

from dataclasses import replace

from wreckoner.formats.diagram.shapes import ShapeGroup, Transform, parse_shapes

LIMB = replace(
    parse_shapes("""
        strut -4,-4 16,0 25,38 13,40 6,10 -4,8
        plate 7,12 20,10 23,27 10,30
        plate 9,38 16,33 28,31 34,42 32,63 18,66 11,53
        shade 9,38 16,33 19,45 22,65 18,66 11,53
        seam 17,58 32,55
    """),
    mounts=(Transform(35, 36, 83, 1.15), Transform(24, -18, -35, 0.6), Transform(33, 14, 40, 0.6)),
    wrist=Transform(25, 65, -6),
)
SHOULDERS = (
    parse_shapes("""
        plate -1,-9 8,-17 31,-21 37,-13 34,6 23,15 5,13 -1,4
        lit -1,-9 8,-17 31,-21 37,-13 11,-9
        shade -1,4 8,6 22,7 35,-1 34,6 23,15 5,13
        strut 16,-4 29,-6 28,-2 16,0
    """),
    parse_shapes("""
        plate 8,2 35,0 31,13 16,18 6,13
        shade 8,2 35,0 31,13 16,18 6,13
        plate -1,-8 7,-16 24,-18 48,-30 39,-4 24,8 3,9 -1,4
        lit -1,-8 7,-16 24,-18 48,-30 27,-10 9,-8
        strut 22,-3 36,-12 34,-7 23,1
    """),
    parse_shapes("""
        plate 0,-14 5,-19 28,-19 35,-11 35,11 30,16 4,16 0,10
        lit 0,-14 5,-19 28,-19 35,-11 0,-11
        shade 0,7 35,7 35,11 30,16 4,16 0,10
        strut 8,-6 12,-6 12,3 8,3
        strut 16,-6 20,-6 20,3 16,3
        strut 24,-6 28,-6 28,3 24,3
    """),
)
ARM = LIMB + SHOULDERS[0]
HAND = parse_shapes("""
    strut -4,-2 5,-2 5,4 -4,4
    plate -7,2 7,2 9,10 6,18 -5,18 -10,9
    shade -9,11 9,11 6,18 -5,18
    seam -2,11 -2,18
    seam 3,11 3,18
""").replace_mounts(Transform(0, 10, 70, 1.1), Transform(-3, 12, 105, 0.55))
MAST = parse_shapes("""
    strut -2.5,2 -2.5,-14 2.5,-14 2.5,2
    strut 5,-22 7,-38 8.5,-22
    whole plate 0,-26 9,-26 14,-19 10,-10 0,-10
    whole shade 0,-14 12,-14 10,-10 0,-10
    whole glass 0,-21.5 8,-21.5 9.5,-19 8,-16.5 0,-16.5
""").replace_mounts(Transform(9, -18, -8, 0.4))
POD = parse_shapes("""
    strut -5,-4 5,-4 5,12 -5,12
    whole plate 0,-26 12,-26 16,-22 16,-5 12,-1 0,-1
    whole lit 0,-26 12,-26 16,-22 0,-22
    pair strut 5.5,-19 11.5,-19 11.5,-14 5.5,-14
    pair strut 5.5,-10 11.5,-10 11.5,-5 5.5,-5
    whole strut 0,-19 3,-19 3,-14 0,-14
    whole strut 0,-10 3,-10 3,-5 0,-5
""").replace_mounts(Transform(8, -17, -15, 0.6), Transform(8, -7, -15, 0.5))
TURRET = parse_shapes("""
    strut -15,-3 15,-3 15,4 -15,4
    plate -16,-25 -2,-25 1,-19 -18,-19
    plate -29,-13 -23,-20 12,-20 28,-12 25,-2 -24,-2
    lit -29,-13 -23,-20 12,-20 28,-12
    shade -26,-6 26,-6 25,-2 -24,-2
""").replace_mounts(Transform(22, -12, -7, 1.05), Transform(2, -21, -14, 0.55))
WING = parse_shapes("""
    plate 4,8 34,6 60,34 30,26
    shade 4,8 34,6 60,34 30,26
    plate 2,2 34,-8 72,8 38,16
    plate 0,-4 22,-26 78,-38 62,-19 30,-2 4,10
    lit 0,-4 22,-26 78,-38 26,-18
""").replace_mounts(Transform(44, -24, -62, 0.5))
THRUSTER = parse_shapes("""
    whole glass 0,40 5,40 0,56
    whole strut 0,30 6,30 8.5,42 0,42
    whole plate 0,0 5,0 9,8 9,28 6,34 0,34
    shade 3,0 5,0 9,8 9,28 6,34 3,34
    seam -9,25 9,25
""")
OVERFLOW_ICON = parse_shapes("""
    plate -13,-5 -9,-9 13,-9 13,6 10,9 -13,9
""")

GUN = parse_shapes("""
    strut 16,-2.4 50,-2.4 50,2.4 16,2.4
    strut 6,4 15,4 13,11 6,11
    plate 45,-4 55,-4 55,4 45,4
    plate -8,-3 -4,-6.5 20,-6.5 30,-3.5 30,4.5 -8,5.5
    shade -8,1.5 30,1.5 30,4.5 -8,5.5
""")
BEAM = parse_shapes("""
    glass 18,-2 48,-2 48,2 18,2
    plate -8,-3 -4,-6.5 24,-6.5 56,-4 52,-1.8 22,-1.8 22,1.8 52,1.8 56,4 24,6.5 -8,5.5
    shade -8,1.8 52,1.8 56,4 24,6.5 -8,5.5
""")
ROCKETS = parse_shapes("""
    strut 28,-7.5 38,-7.5 45,-4.2 38,-1 28,-1
    strut 28,1 38,1 45,4.2 38,7.5 28,7.5
    plate -4,-5 1,-9 32,-9 32,9 1,9 -4,5
    shade -4,0 32,0 32,9 1,9 -4,5
""")
BLADE = parse_shapes("""
    strut -12,-2 12,-2 12,2 -12,2
    plate 11,-4.5 52,-5 66,3.5 11,4
    lit 11,-4.5 52,-5 66,3.5 51,-0.5 11,-0.5
    strut 9,-8 13,-8 13,8 9,8
""")
HAMMER = parse_shapes("""
    strut -12,-2 56,-2 56,2 -12,2
    plate 38,-9 41,-14 51,-14 54,-9 54,9 51,14 41,14 38,9
    shade 38,5 54,5 54,9 51,14 41,14 38,9
""")
SPUR = parse_shapes("""
    plate 0,-9 22,-7 40,3 0,9
    shade 0,2 40,3 0,9
""")
# The shape is selected by the weapon's name, because the players' view omits its other fields.
WEAPON_SHAPES_BY_PATTERN: dict[str, ShapeGroup] = {
    r"missil|rocket|torpedo|bomb|mortar|grenade|launcher": ROCKETS,
    r"laser|beam|plasma|\bion\b|pulse|particle|\bray\b|blaster|\barc\b": BEAM,
    r"gun|cannon|rifle|pistol": GUN,
    r"blade|sword|sab(re|er)|knife|cutter|glaive|spear|lance|cleaver|saw\b|axe?\b": BLADE,
    r"hammer|maul|mace|club|wrecking": HAMMER,
    r"kick|st[ao]mp|trample|boot|punch|fist|claw|\bram\b|bite|talon": SPUR,
}

# The best of three with wooden swords. The lord watches, so the GM moves Regard by rulings.
kind: duel
name: A match before the lord
mode: sparring
bouts: 3
before_lord: true
units:
  - id: hana
    name: Hana
    attributes: {courage: 2, finesse: 2, physique: 1, fate: 1}
    weapon: katana
    proficiency: trained
  - id: jubei
    name: Jubei
    attributes: {courage: 1, finesse: 1, wisdom: 3}
    weapon: katana
    proficiency: licensed
    footwork: 1

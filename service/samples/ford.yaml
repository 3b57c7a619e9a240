# A small first battle. Add `seat: SEAT_ID` to a unit to hand it to a player.
name: The ford
gold: {ally: 3}
units:
  - id: hana
    name: Hana
    side: ally
    grade: lord
    zone: ally-front
    attributes: {courage: 2, finesse: 2, physique: 1, fate: 1}
    armor: light
    weapon: katana
    proficiency: trained
  - id: goro
    name: Goro
    side: ally
    grade: lord
    zone: ally-rear
    attributes: {finesse: 1, wisdom: 2, presence: 2}  # at Wisdom +2 an order costs 1 Energy
    armor: light
    weapon: yari
    maneuvers: [checking-stance]
  - id: oni
    name: Oni of the ford
    side: enemy
    grade: elite
    zone: enemy-front
    attributes: {courage: 2, physique: 2}
    wounds: 4
    defense: 14
    weapon: kanabo
    traits: [yoma, oni-roar]
  - {id: gaki, name: Hungry ghosts, side: enemy, grade: mob, zone: enemy-rear, members: 4, yoma: true}
squads:
  - {id: spears, name: Hana's spears, side: ally, zone: ally-front, commander: hana, type: ashigaru-spears}
  - {id: bows, name: Goro's bows, side: ally, zone: ally-rear, commander: goro, type: ashigaru-bows}
  - {id: raiders, name: River raiders, side: enemy, zone: enemy-front, commander: oni, members: 4, defense: 11}

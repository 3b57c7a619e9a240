# A hard battle: four Lords with squads against two Elites, a Veteran squad and two Minion squads.
name: The burnt pass
gold: {ally: 5}
units:
  - id: hana
    name: Hana
    side: ally
    grade: lord
    zone: ally-front
    attributes: {courage: 3, finesse: 2, physique: 1, fate: 1}
    armor: light
    weapon: katana
    proficiency: licensed
  - id: goro
    name: Goro
    side: ally
    grade: lord
    zone: ally-rear
    attributes: {finesse: 1, wisdom: 2, presence: 2, fate: 1}
    armor: light
    weapon: bow
    proficiency: trained
  - id: enkai
    name: Enkai
    side: ally
    grade: lord
    zone: ally-front
    attributes: {courage: 1, physique: 3, presence: 1}
    armor: heavy
    weapon: yari
    proficiency: trained
    maneuvers: [checking-stance, yari-set]
    traits: [esoteric-monk]
  - id: sayo
    name: Sayo
    side: ally
    grade: lord
    zone: flank
    attributes: {courage: 1, finesse: 3, fate: 2}
    weapon: tanto
    proficiency: licensed
    traits: [shinobi, fuma-band]
  - id: oni
    name: Red oni
    side: enemy
    grade: elite
    zone: enemy-front
    attributes: {courage: 3, physique: 3}
    wounds: 4
    defense: 15
    energy: 12
    weapon: kanabo
    traits: [yoma, oni-roar]
  - id: genba
    name: Genba the turncoat
    side: enemy
    grade: elite
    zone: enemy-rear
    attributes: {courage: 2, finesse: 1, wisdom: 2, presence: 1}
    wounds: 4
    defense: 15
    energy: 12
    weapon: nodachi
    proficiency: trained
squads:
  - {id: spears, name: Hana's spears, side: ally, zone: ally-front, commander: hana, type: ashigaru-spears}
  - {id: bows, name: Goro's bows, side: ally, zone: ally-rear, commander: goro, type: ashigaru-bows}
  - {id: villagers, name: Villagers, side: ally, zone: ally-front, commander: enkai, type: militia, home_ground: true}
  - {id: hired, name: Hired blades, side: ally, zone: flank, commander: sayo, type: mercenary-band}
  - id: retainers
    name: Genba's retainers
    side: enemy
    zone: enemy-front
    commander: genba
    grade: veteran
    members: 4
    wounds: 3
    defense: 13
    tactics: [shield-wall-formation, shield-wall-charge]
  - {id: raiders, name: Raiders, side: enemy, zone: enemy-front, commander: oni, defense: 11}
  - {id: archers, name: Deserter archers, side: enemy, zone: enemy-rear, commander: genba, type: ashigaru-bows}

# Live blades on the island, 1612. ganryujima.play.yaml plays it to its end with manual dice.
# The sheets and the two weapons are made up for this sample.
kind: duel
name: Ganryujima
mode: shinken
manual_dice: true
skip_survival: true
house_rules:
  weapons:
    monohoshizao: {length: 5, ideal: [far, issoku-itto], reach_initiative: 2, reach_penalty: 2}
    oar: {name: Carved oar, length: 6, ideal: [far, issoku-itto]}  # longer, so Kojiro's reach counts for nothing
  techniques:
    tsubamegaeshi: {cost: 4, ideal: [issoku-itto, issoku-itto], strikes: 2, widens: 1}
units:
  - id: musashi
    name: Miyamoto Musashi
    attributes: {courage: 3, finesse: 3, physique: 2}
    defense_bonus: 4
    weapon: oar
    proficiency: master
    late: true  # shakes the other's guard
    policy: {fate: never, resist: always}
  - id: kojiro
    name: Sasaki Kojiro
    attributes: {courage: 2, finesse: 3, physique: 2}  # no `tier`, so the guard is 5 + Finesse
    defense_bonus: 4  # not armor, so Direct gets past it
    weapon: monohoshizao
    proficiency: master
    techniques: [tsubamegaeshi]
    policy: {fate: never}

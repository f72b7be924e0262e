export type Random = ReturnType<typeof seededRandom>

/** A Lehmer generator: the same seed gives the same draws on every machine. */
export function seededRandom(seed: number) {
  let state = seed
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
  const between = (least: number, most: number) => least + Math.floor(next() * (most - least + 1))
  return {
    between,
    chance: (share: number) => next() < share,
    hex: (digits: number) =>
      Array.from({ length: digits }, () => between(0, 15).toString(16)).join(''),
    pick<Choice>(choices: readonly Choice[]): Choice {
      const choice = choices[between(0, choices.length - 1)]
      if (choice === undefined) throw new RangeError('There is nothing to pick from')
      return choice
    },
  }
}

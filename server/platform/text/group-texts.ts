import { communitiesOf } from './communities.js'
import { nameGroups } from './name-groups.js'
import { mapPaced } from './pace.js'
import { sharedWith, termsOf, termsWithFragments, weakenEmptyWords } from './terms.js'
import { addTo, dot, ranked, vectorSpace, type Vector } from './vectors.js'
import { wordsOf } from './words.js'

/** Words that the text shares with its `context` count for little. */
export interface Groupable {
  text: string
  context?: string
}

/** Groups are found among this many texts, at a quadratic cost. The rest join the nearest. */
const MOST_COMPARED = 900
/** Pieces of words help where texts are few, and are slow where they are many. */
const MOST_WITH_FRAGMENTS = 1500
const MOST_GROUPS = 30
const REFINEMENTS = 3
/** A text is doubtful if it is far from every group, or nearly as close to a second one. */
const LEAST_SIMILARITY = 0.1
const LEAST_LEAD = 1.1

/** Largest group first, and its most typical member first. Doubtful items are in no group. */
export async function groupTexts<T extends Groupable>(items: T[]) {
  const texts = await mapPaced(items, ({ text, context }) => {
    const words = wordsOf(text)
    return { words, shared: context ? sharedWith(words, context) : [] }
  })
  const read = items.length <= MOST_WITH_FRAGMENTS ? termsWithFragments : termsOf
  const terms = await mapPaced(texts, ({ words, shared }) =>
    weakenEmptyWords(read(words, shared), words),
  )
  const { vectors, size } = await vectorSpace(terms, 2)

  const compared = spreadSample(await distinct(vectors))
  const communities = await communitiesOf(compared, size)
  let groups = communities
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST_GROUPS)
    .map((members) => pick(compared, members))
  let memberships: number[][] = []
  for (let round = 0; round < REFINEMENTS; round += 1) {
    memberships = await assign(vectors, groups, size)
    groups = memberships.map((members) => pick(vectors, members))
  }
  memberships.sort((a, b) => b.length - a.length)

  const names = await nameGroups(memberships.map((members) => pick(texts, members)))
  return memberships.map((members, index) => ({
    name: names[index] ?? '',
    members: pick(items, members),
  }))
}

const pick = <T>(items: T[], indexes: number[]) =>
  indexes.flatMap((index) => items.slice(index, index + 1))

/** Copies of one text would be each other's only neighbours. */
async function distinct(vectors: Vector[]): Promise<Vector[]> {
  const filled = vectors.filter((vector) => vector.length > 0)
  const keyed = await mapPaced(
    filled,
    (vector) => [vector.map(({ id }) => id).join(), vector] as const,
  )
  return [...new Map(keyed).values()]
}

/** Steps by the golden ratio, so that the sample is even and follows no cycle in the input. */
function spreadSample(vectors: Vector[]): Vector[] {
  const share = MOST_COMPARED / vectors.length
  return vectors.filter((_, index) => ((index * (1 + Math.sqrt(5))) / 2) % 1 < share)
}

async function assign(vectors: Vector[], groups: Vector[][], size: number): Promise<number[][]> {
  const centres = await mapPaced(groups, (members) => centreOf(members, size))
  const found = groups.map((): { index: number; score: number }[] => [])
  await mapPaced(vectors, (vector, index) => {
    const [best, second] = ranked(centres.map((centre) => dot(vector, centre)))
    if (!best || best.score < Math.max(LEAST_SIMILARITY, LEAST_LEAD * (second?.score ?? 0))) return
    found[best.index]?.push({ index, score: best.score })
  })
  return found
    .filter((members) => members.length > 1)
    .map((members) => members.sort((a, b) => b.score - a.score).map(({ index }) => index))
}

function centreOf(members: Vector[], size: number): Float32Array {
  const centre = new Float32Array(size)
  for (const vector of members) addTo(centre, vector)
  const length = Math.sqrt(centre.reduce((squares, weight) => squares + weight * weight, 0))
  return centre.map((weight) => weight / length)
}

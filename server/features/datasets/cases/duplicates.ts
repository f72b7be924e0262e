import type { DuplicateGroups } from '../../../contract/cases.js'
import type { Models } from '../../../platform/database/types.js'
import { areAlike, fingerprintOf } from '../../queue/index.js'

const PAGE = 1000
const MOST_GROUPS = 200
const MOST_IN_A_GROUP = 100

interface Gist {
  id: string
  position: number
  verdict: string
  question: string
  answer: string
}

interface Group {
  signature: string
  members: { id: string; question: string }[]
}

/** Cases with one verdict whose question and answer are alike, largest group first. */
export async function findDuplicates(models: Models, datasetId: number): Promise<DuplicateGroups> {
  const byBand = new Map<number, Group>()
  const groups: Group[] = []

  for await (const { id, verdict, question, answer } of gistsOf(models, datasetId)) {
    // One stock answer to different questions makes different cases, so both count.
    const print = fingerprintOf('', `${question}\n${answer}`, verdict)
    if (!print) continue
    const { bands, signature } = print
    let group = bands
      .map((band) => byBand.get(band))
      .find((near) => near && areAlike(near.signature, signature))
    if (!group) groups.push((group = { signature, members: [] }))
    if (group.members.length < MOST_IN_A_GROUP) group.members.push({ id, question })
    for (const band of bands) if (!byBand.has(band)) byBand.set(band, group)
  }
  const repeated = groups.map(({ members }) => members).filter(({ length }) => length > 1)
  return { groups: repeated.toSorted((a, b) => b.length - a.length).slice(0, MOST_GROUPS) }
}

async function* gistsOf(models: Models, datasetId: number): AsyncIterable<Gist> {
  let after: number | undefined = 0
  while (after !== undefined) {
    const page: Gist[] = await models.$queryRaw`
      SELECT id::text, position, content->>'verdict' AS verdict,
        left(coalesce(content->>'answer', ''), 300) AS answer,
        left(coalesce(jsonb_path_query_array(content, '$.input[*] ? (@.role == "user").content')->>-1, ''), 300) AS question
      FROM "Case" WHERE "datasetId" = ${datasetId} AND position > ${after} AND NOT retired AND hold IS NULL
      ORDER BY position LIMIT ${PAGE}`
    yield* page
    after = page[PAGE - 1]?.position
  }
}

import type { ClaimReply } from '../../contract/queue.js'
import type { Category } from '../../contract/taxonomy.js'
import type { Api } from '../api.js'
import type { InventedLabel } from './open-chat.js'

const FIRST = 'demo-model'
const SECOND = 'demo-model-2'
const SAMPLE_SIZE = 40
const SECOND_OPINIONS = 32
const DISAGREES_EVERY = 8

/** `verdicts` has the right label for every trace. Those marked `reviewed` are saved. */
export async function seedLabels(api: Api, verdicts: InventedLabel[], categories: Category[]) {
  function save(annotator: string, { category, ...label }: InventedLabel) {
    const categoryIds = categories.filter(({ name }) => name === category).map(({ id }) => id)
    return api('POST', '/labels', { ...label, annotator, categoryIds })
  }

  const reviewed = verdicts.filter((label) => label.reviewed)
  for (const label of reviewed) await save(FIRST, label)

  const filed = reviewed.filter(({ category }) => category && category !== 'Wrong document')
  // One category is left with no case, for the Insights tab to point out.
  await api('POST', '/datasets/shop-regressions/cases', {
    traceIds: filed.map(({ traceId }) => traceId),
  })

  for (let drawn = 0; drawn < SAMPLE_SIZE; drawn++) {
    const { item } = await api<ClaimReply>('POST', '/queue/claim', {
      annotator: SECOND,
      lane: 'random',
    })
    const label = verdicts.find(({ traceId }) => traceId === item?.traceId)
    if (label) await save(SECOND, label)
  }

  for (const [index, label] of reviewed.slice(0, SECOND_OPINIONS).entries()) {
    // A case needs its settled label, which a disagreement would take away.
    const disagrees = index % DISAGREES_EVERY < 2 && !filed.includes(label)
    await save(SECOND, disagrees ? opposite(label) : label)
  }
}

function opposite({ traceId, verdict }: InventedLabel): InventedLabel {
  if (verdict === 'fail') return { traceId, verdict: 'pass', note: 'Good enough to act on.' }
  return { traceId, verdict: 'fail', note: 'Correct, but it offers no next step.' }
}

import type { Highlight, ToolCall, Verdict } from '../../../contract/labels.js'
import type { JudgmentState } from '../../../generated/prisma/enums.js'
import type { Taxonomy } from '../categories.js'

/** A label that is not withdrawn. */
export interface StandingLabel {
  id: number
  revision: number
  annotator: string
  verdict: Verdict
  note: string | null
  correction: string | null
  correctCall: ToolCall | null
  categoryIds: string[]
  highlights: Highlight[]
  failingStep: number | null
  needsSecond: boolean
  /** Equal for labels that judged the same text. */
  pinnedDigest: string | null
  updatedAt: string
}

/** All that people have said about one trace. */
export interface Opinions {
  /** Oldest first, and at least one. */
  labels: StandingLabel[]
  settlement: { labelId: number; verdict: Verdict; lead: string; settledAt: string } | null
  filings: { categoryId: string; filed: boolean }[]
  unsortedIds: string[]
  /** Somebody dismissed the item that asked for a second opinion. */
  secondDismissed: boolean
}

export interface DerivedJudgment {
  state: JudgmentState
  verdict: Verdict | null
  labelId: number | null
  labelRevision: number | null
  waitingLabelId: number | null
  annotator: string | null
  settledBy: string | null
  note: string | null
  correction: string | null
  correctCall: ToolCall | null
  highlights: Highlight[]
  failingStep: number | null
  categoryIds: string[]
  unsortedIds: string[]
  filed: boolean
  decidedAt: string | null
}

const UNSETTLED: Omit<DerivedJudgment, 'state'> = {
  verdict: null,
  labelId: null,
  labelRevision: null,
  waitingLabelId: null,
  annotator: null,
  settledBy: null,
  note: null,
  correction: null,
  correctCall: null,
  highlights: [],
  failingStep: null,
  categoryIds: [],
  unsortedIds: [],
  filed: false,
  decidedAt: null,
}

/** What the team holds about a trace. Nothing else may decide this. */
export function deriveJudgment(opinions: Opinions, taxonomy: Taxonomy): DerivedJudgment {
  const { labels, secondDismissed } = opinions
  // A settlement counts only while some label still gives its verdict.
  const isBacked = labels.some(({ verdict }) => verdict === opinions.settlement?.verdict)
  const settlement = isBacked ? opinions.settlement : null
  const verdict = settlement?.verdict ?? labels[0]?.verdict
  const agreeing = labels.filter((label) => label.verdict === verdict)
  const chosen = agreeing.find(({ id }) => id === settlement?.labelId)
  const label = chosen ?? fullest(agreeing)

  if (!label || (!settlement && agreeing.length < labels.length)) {
    return { ...UNSETTLED, state: 'disputed' }
  }
  if (!settlement && labels.length === 1 && label.needsSecond && !secondDismissed) {
    return { ...UNSETTLED, state: 'waiting', waitingLabelId: label.id }
  }

  const categoryIds = label.verdict === 'fail' ? categoriesOf(agreeing, opinions, taxonomy) : []
  const times = [...agreeing.map(({ updatedAt }) => updatedAt), settlement?.settledAt ?? '']
  return {
    state: 'settled',
    verdict: label.verdict,
    labelId: label.id,
    labelRevision: label.revision,
    waitingLabelId: null,
    annotator: label.annotator,
    settledBy: settlement?.lead ?? null,
    // A lead who chose a label chose its words too.
    ...wordsOf(label, chosen ? [] : agreeing),
    categoryIds,
    unsortedIds: categoryIds.filter((id) => opinions.unsortedIds.includes(id)),
    filed: categoryIds.some((id) => !taxonomy.get(id)?.archived),
    decidedAt: times.toSorted().at(-1) ?? null,
  }
}

/** Among labels that agree, one with a correction makes the better case. Else the first stays. */
function fullest(labels: StandingLabel[]): StandingLabel | undefined {
  const corrected = labels.find(({ correction, correctCall }) => correction || correctCall)
  return corrected ?? labels.find(({ note }) => note) ?? labels[0]
}

/** A label's words, with what it left out taken from the others. */
function wordsOf(label: StandingLabel, others: StandingLabel[]) {
  const all = [label, ...others]
  // Marks are offsets, which mean nothing in another text.
  const ofSameText = all.filter(({ pinnedDigest }) => pinnedDigest === label.pinnedDigest)
  const failingStep = label.correctCall
    ? label.failingStep
    : (ofSameText.find((one) => one.failingStep !== null)?.failingStep ?? null)
  // A right call stands in for one step, and says nothing of another.
  const ofSameStep = ofSameText.filter((one) => one.failingStep === failingStep)
  return {
    note: all.find(({ note }) => note)?.note ?? null,
    correction: label.correction,
    correctCall: ofSameStep.find(({ correctCall }) => correctCall)?.correctCall ?? null,
    highlights: ofSameText.find(({ highlights }) => highlights.length > 0)?.highlights ?? [],
    failingStep,
  }
}

function categoriesOf(agreeing: StandingLabel[], { filings }: Opinions, taxonomy: Taxonomy) {
  const ids = new Set(agreeing.flatMap(({ categoryIds }) => categoryIds))
  for (const { categoryId, filed } of filings) {
    if (filed) ids.add(categoryId)
    else ids.delete(categoryId)
  }
  const survivors = [...ids].flatMap((id) => taxonomy.get(id)?.id ?? [])
  return [...new Set(survivors)].toSorted()
}

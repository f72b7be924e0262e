/** What the docs promise about a team's work, with no database and no care for speed. */
export function plainModel(traceIds, categoryIds, needsSecond) {
  const blank = () => ({
    /** Each annotator's revisions that are not undone, in order of first label. */
    labels: new Map(),
    settlement: null,
    /** A lead's last word on each category. */
    filings: new Map(),
    secondDismissed: false,
  })
  return {
    needsSecond,
    traces: new Map(traceIds.map((id) => [id, blank()])),
    categories: new Map(categoryIds.map((id) => [id, { mergedInto: null, archived: false }])),
    /** Who was last told that an item is theirs, and until when. */
    holders: new Map(),
    /** Each annotator's last skip, dismissal or question. */
    lastSteps: new Map(),
    /** The traces that each dataset was given, or lost by a removal. */
    cases: new Set(),
    removed: new Set(),
    rule: null,
    frozen: [],
  }
}

export function survivorOf(model, id) {
  const { mergedInto } = model.categories.get(id)
  return mergedInto ? survivorOf(model, mergedInto) : id
}

export const survivors = (model) =>
  [...model.categories.keys()].filter((id) => survivorOf(model, id) === id)

export const isActive = (model, id) => !model.categories.get(id).archived

export function standingLabels(trace) {
  return [...trace.labels].flatMap(([annotator, { id, revisions }]) =>
    revisions.length > 0 ? [{ annotator, id, ...revisions.at(-1) }] : [],
  )
}

export function judgmentOf(model, traceId) {
  const trace = model.traces.get(traceId)
  const labels = standingLabels(trace)
  if (labels.length === 0) return undefined
  const isBacked = labels.some(({ verdict }) => verdict === trace.settlement?.verdict)
  const verdict = isBacked ? trace.settlement.verdict : labels[0].verdict
  const agreeing = labels.filter((label) => label.verdict === verdict)
  const unsettled = { traceId, verdict: null, note: null, correction: null, categoryIds: [] }
  if (!isBacked && agreeing.length < labels.length) return { ...unsettled, state: 'disputed' }
  if (!isBacked && labels.length === 1 && model.needsSecond && !trace.secondDismissed) {
    return { ...unsettled, state: 'waiting' }
  }

  const chosen = isBacked && agreeing.find(({ id }) => id === trace.settlement.labelId)
  const speakers = chosen ? [chosen] : agreeing
  const corrected = speakers.find(({ correction }) => correction)
  const ids = [...agreeing.flatMap((label) => label.categoryIds), ...trace.filings.keys()]
  const filed = ids.filter((id) => verdict === 'fail' && trace.filings.get(id) !== false)
  return {
    traceId,
    state: 'settled',
    verdict,
    note: corrected?.note ?? speakers.find(({ note }) => note)?.note ?? null,
    correction: corrected?.correction ?? null,
    categoryIds: [...new Set<string>(filed.map((id) => survivorOf(model, id)))].toSorted(),
  }
}

export const judgmentsOf = (model) =>
  [...model.traces.keys()].flatMap((traceId) => judgmentOf(model, traceId) ?? [])

export function meetsRule(model, judgment) {
  const { rule } = model
  if (!rule || judgment.state !== 'settled') return false
  const wanted = rule.categoryIds.map((id) => survivorOf(model, id))
  return (
    judgment.verdict === (rule.verdict ?? judgment.verdict) &&
    (!rule.withCorrection || judgment.correction !== null) &&
    (wanted.length === 0 || wanted.some((id) => judgment.categoryIds.includes(id)))
  )
}

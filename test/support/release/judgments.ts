import { storeTraces, turnsOf, vote } from '../builders.js'

/** Each is named after what happens to it. */
const TRACES = `plain revised undone withdrawn passed agreed agreed-filed disputed settled-pass
  settled-fail awaiting filed unfiled split-sorted split-unsorted merged archived case-stale
  case-flipped case-withdrawn case-edited case-retired case-removed asked dismissed skipped`.split(
  /\s+/,
)

/** Labels, filings and cases in every state that the release could leave them in. */
export async function labelAndCurate(app, { admin, key, ann, ben, lea }) {
  const steps = [{ kind: 'retrieval', documents: [{ content: 'Refunds are for 30 days.' }] }]
  const output = 'Refunds are open for 90 days. 退款期为九十天。'
  const traces = TRACES.map((id) => ({ id, input: `Can I return the ${id} order?`, output, steps }))
  const chat = turnsOf(
    [
      ['Hello', 'Hi!'],
      ['Where is my parcel?', 'On the moon.'],
    ],
    'chat',
  )
  await storeTraces(app, ...traces, ...chat)
  await key('POST', 'events', {
    events: TRACES.map((id) => vote(id, 'down', { comment: 'Wrong' })),
  })
  await app.settle()

  const ids = {}
  for (const name of ['Policy', 'Tone', 'Broad', 'Duplicate', 'Old']) {
    ids[name] = (await lea('POST', 'categories', { name, definition: `About ${name}.` })).id
  }
  const named = (names) => names.map((name) => ids[name])
  const fail = (who, traceId, categories = [], fields = {}) =>
    who('POST', 'labels', {
      traceId,
      verdict: 'fail',
      note: `Wrong window in ${traceId}`,
      correction: 'Refunds are open for 30 days.',
      categoryIds: named(categories),
      ...fields,
    })
  const pass = (who, traceId) => who('POST', 'labels', { traceId, verdict: 'pass' })
  const undo = (who, traceId) => who('POST', 'labels/undo', { traceId })
  const file = ({ id }, add, remove = []) =>
    lea('POST', 'taxonomy/filings', { labelIds: [id], add: named(add), remove: named(remove) })
  const change = (made) => lea('POST', 'taxonomy/changes', { change: made })

  await lea('POST', 'datasets', { name: 'by-rule' })
  await lea('PUT', 'datasets/by-rule/rule', { rule: { verdict: 'fail' } })
  await lea('POST', 'datasets', { name: 'by-category' })
  await lea('PUT', 'datasets/by-category/rule', { rule: { categoryIds: named(['Duplicate']) } })

  await fail(ann, 'plain', ['Policy'], { highlights: [{ start: 21, end: 28 }], failingStep: 0 })
  await fail(ann, 'chat.2', ['Tone'], { correction: 'It left our depot today.' })
  await pass(ann, 'revised')
  await fail(ann, 'revised', ['Policy'])
  await fail(ann, 'undone', ['Policy'])
  await fail(ann, 'undone', ['Tone'], { note: 'A slip' })
  await undo(ann, 'undone')
  await fail(ann, 'withdrawn', ['Policy'])
  await undo(ann, 'withdrawn')
  await pass(ben, 'passed')
  await file(await fail(ann, 'filed'), ['Policy'])
  await file(await fail(ann, 'unfiled', ['Policy', 'Tone']), [], ['Tone'])
  const sorted = await fail(ann, 'split-sorted', ['Broad'])
  await fail(ben, 'split-unsorted', ['Broad'])
  await fail(ben, 'merged', ['Duplicate'])
  await fail(ben, 'archived', ['Old'])
  const cased = TRACES.filter((id) => id.startsWith('case-'))
  for (const traceId of cased) await fail(ann, traceId, ['Policy'])

  await admin('PATCH', 'settings/review', { secondShare: 1, guidelines: 'Check the **policy**.' })
  await fail(ann, 'agreed', ['Policy'])
  await fail(ben, 'agreed', ['Tone'])
  await file(await fail(ann, 'agreed-filed', [], { correction: undefined }), ['Policy'])
  await fail(ben, 'agreed-filed')
  await fail(ann, 'disputed', ['Policy'])
  await pass(ben, 'disputed')
  await fail(ann, 'settled-pass', ['Policy'])
  await app.settle()
  await lea('POST', 'labels/settle', { labelId: (await pass(ben, 'settled-pass')).id })
  const upheld = await fail(ann, 'settled-fail', ['Tone'])
  await pass(ben, 'settled-fail')
  await lea('POST', 'labels/settle', { labelId: upheld.id })
  await fail(ann, 'awaiting', ['Policy'])
  await admin('PATCH', 'settings/review', { secondShare: 0 })

  const cases = 'datasets/refunds/cases'
  await lea('POST', 'datasets', { name: 'refunds' })
  await lea('POST', cases, { traceIds: ['plain', 'chat.2', 'passed', 'merged', ...cased] })
  await lea('POST', `${cases}/accept-checks`, {})
  // A canary needs 20 cases.
  const imported = Array.from({ length: 10 }, (_, index) => ({
    input: [{ role: 'user', content: `How long do returns take in shop ${index}?` }],
    checks: [{ type: 'contains', value: '30 days' }],
    critical: index === 0,
  }))
  await lea('POST', `${cases}/import`, { cases: imported })
  await lea('POST', 'datasets/refunds/versions', { note: 'First' })
  const { cases: items } = await lea('GET', cases)
  const caseOf = (id) => `${cases}/${items.find(({ origin }) => origin?.traceId === id).id}`
  await lea('PATCH', caseOf('case-edited'), { correction: 'You have 30 days, with a receipt.' })
  await lea('PATCH', caseOf('case-retired'), { retired: true })
  await lea('DELETE', caseOf('case-removed'))
  await lea('POST', 'datasets/refunds/versions', { note: 'Second' })
  await lea('PUT', 'datasets/refunds/schedule', { schedule: { weekday: 1 } })
  await fail(ann, 'case-stale', ['Policy'], { correction: 'Refunds are open for 14 days.' })
  await pass(ann, 'case-flipped')
  await undo(ann, 'case-withdrawn')

  await change({ kind: 'archive', id: ids.Old })
  await change({ kind: 'split', id: ids.Broad, parts: [{ name: 'Dates' }, { name: 'Amounts' }] })
  const { categories } = await lea('GET', 'categories')
  for (const { name, id } of categories) ids[name] = id
  await file(sorted, ['Dates'], ['Broad'])
  await change({ kind: 'merge', sourceIds: [ids.Duplicate], targetId: ids.Policy })

  await lea('POST', 'queues', { name: 'Returns', filter: { words: ['return'] } })
  await ben('POST', 'queue/ask', { traceId: 'asked', question: 'Is this our policy?' })
  await ben('POST', 'queue/dismiss', { traceIds: ['dismissed'] })
  await app.settle()
  const { item: skipped } = await ann('POST', 'queue/claim', {})
  await ann('POST', 'queue/release', { traceId: skipped.traceId, skip: true })
  const { item: drawn } = await ben('POST', 'queue/claim', { lane: 'random' })
  await pass(ben, drawn.traceId)
  await app.settle()
}

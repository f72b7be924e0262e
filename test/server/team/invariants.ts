import { expect } from 'vitest'
import { isActive, judgmentsOf, meetsRule, standingLabels, survivors } from './plain-model.js'

const byTrace = (rows) => rows.toSorted((a, b) => a.traceId.localeCompare(b.traceId))
const idsOf = (rows) => rows.map(({ traceId }) => traceId).toSorted()

/** A jsonl export's rows, in the shape of the model's judgments. */
async function exported(team, path) {
  const rows = (await team.download(path))
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
  return byTrace(
    rows.map(({ origin, verdict, note, correction, categories }) => {
      const categoryIds = categories.map(({ id }) => id).toSorted()
      return { traceId: origin.traceId, state: 'settled', verdict, note, correction, categoryIds }
    }),
  )
}

async function checkPages(model, team, judgments) {
  const [listed, { categories }, insights, unfiled, { disagreements }, { traces }, progress] =
    await Promise.all(
      [
        'judgments',
        'categories?archived=true',
        'taxonomy/insights',
        'labels?category=none&verdict=fail',
        'labels/disagreements',
        'traces?verdict=fail',
        `team/progress?since=2020-01-01T00:00:00Z`,
      ].map(team.get),
    )
  expect(byTrace(listed.judgments)).toMatchObject(judgments)

  const failures = judgments.filter(({ verdict }) => verdict === 'fail')
  const countsOf = (ids) =>
    Object.fromEntries(
      ids.map((id) => [id, failures.filter((one) => one.categoryIds.includes(id)).length]),
    )
  const shown = (rows, field) => Object.fromEntries(rows.map((row) => [row.id, row[field]]))
  const active = survivors(model).filter((id) => isActive(model, id))
  expect(shown(categories, 'labelCount')).toEqual(countsOf(survivors(model)))
  expect(shown(insights.categories, 'failures')).toEqual(countsOf(active))

  const notFiled = failures.filter(
    ({ categoryIds }) => !categoryIds.some((id) => active.includes(id)),
  )
  expect([insights.failures, insights.unfiled]).toEqual([failures.length, notFiled.length])
  expect(idsOf(unfiled.labels)).toEqual(idsOf(notFiled))
  expect(traces.map(({ id }) => id).toSorted()).toEqual(idsOf(failures))
  expect(idsOf(disagreements)).toEqual(idsOf(judgments.filter(({ state }) => state === 'disputed')))
  const labels = [...model.traces.values()].flatMap(standingLabels)
  expect(progress.annotators.reduce((sum, { all }) => sum + all, 0)).toBe(labels.length)
}

// Background work is not waited for: an export must be right as soon as a change is acknowledged.
async function checkExports(model, team, settled) {
  const [labels, picked, ruled] = await Promise.all(
    ['labels/export', 'datasets/picked/export', 'datasets/ruled/export'].map((path) =>
      exported(team, path),
    ),
  )
  expect(labels).toEqual(settled)
  expect(picked).toEqual(settled.filter(({ traceId }) => model.cases.has(traceId)))
  expect(settled).toEqual(expect.arrayContaining(ruled))

  const { datasets } = await team.get('datasets')
  const onHold = model.cases.size - picked.length
  expect(datasets.find(({ name }) => name === 'picked')).toMatchObject({
    caseCount: picked.length,
    onHold,
  })
  for (const { path, text } of model.frozen) expect(await team.download(path)).toBe(text)
}

export async function checkEverything(model, team) {
  const judgments = byTrace(judgmentsOf(model))
  await checkExports(
    model,
    team,
    judgments.filter(({ state }) => state === 'settled'),
  )
  await checkPages(model, team, judgments)
}

/** Once background work is done, the rule has added all that it matches. */
export async function checkRule(model, team) {
  await team.settle()
  const owed = judgmentsOf(model).filter((judgment) => meetsRule(model, judgment))
  expect(await exported(team, 'datasets/ruled/export')).toEqual(expect.arrayContaining(owed))
}

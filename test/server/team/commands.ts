import fc from 'fast-check'
import { expect } from 'vitest'
import { MINUTE_MS } from '../../../server/platform/clock.js'
import { unique } from '../../support/builders.js'
import { checkEverything } from './invariants.js'
import { isActive, judgmentOf, standingLabels, survivorOf, survivors } from './plain-model.js'

const LEASE_MS = 5 * MINUTE_MS
const DISCONNECTED_MS = 2 * MINUTE_MS

const pick = (list, index) => list[index % list.length]
const traceAt = (model, index) => pick([...model.traces.keys()], index)
const holdingOf = (model, who) => [...model.holders].findLast(([, held]) => held.who === who)?.[0]

/** The step that the whole test is about: nobody is given what a colleague still holds. */
function give(model, team, who, traceId) {
  const held = model.holders.get(traceId)
  if (held && held.until > team.now()) expect(held.who, `${traceId} has two holders`).toBe(who)
  model.holders.set(traceId, { who, until: team.now() + LEASE_MS })
}

function letGo(model, who, traceId) {
  if (model.holders.get(traceId)?.who === who) model.holders.delete(traceId)
}

function followHolds(model, team, who, { holds }) {
  for (const { traceId, state } of holds) if (state === 'yours') give(model, team, who, traceId)
}

async function label(model, team, who, traceId, { verdict, note, correction, categories }) {
  const active = survivors(model).filter((id) => isActive(model, id))
  const chosen = active.length > 0 ? categories.map((index) => pick(active, index)) : []
  const categoryIds = verdict === 'fail' ? [...new Set(chosen)] : []
  const words = { verdict, note, correction: verdict === 'fail' ? correction : null }
  const { id, revision } = await team.post(who, 'labels', { traceId, ...words, categoryIds })

  const trace = model.traces.get(traceId)
  const own = trace.labels.get(who) ?? { id, revisions: [] }
  const earlier = own.revisions.at(-1)?.categoryIds ?? []
  // A category that the annotator keeps is still the one that they chose before a merge.
  const kept = categoryIds.flatMap((survivor) => {
    const before = earlier.filter((old) => survivorOf(model, old) === survivor)
    return before.length > 0 ? before : [survivor]
  })
  if (revision !== own.revision) own.revisions.push({ ...words, categoryIds: kept })
  trace.labels.set(who, { ...own, revision })
  if (standingLabels(trace).length > 1) trace.secondDismissed = false
  // An item that needs no more labels is nobody's.
  if (judgmentOf(model, traceId).state === 'waiting') letGo(model, who, traceId)
  else model.holders.delete(traceId)
}

const person = fc.integer({ min: 0, max: 3 })
const index = fc.nat(11)
const words = fc.record({
  verdict: fc.constantFrom('fail', 'fail', 'pass'),
  note: fc.constantFrom(null, 'Invented a term', 'Wrong term'),
  correction: fc.constantFrom(null, 'Only within 30 days.', 'Only within 14 days.'),
  categories: fc.array(index, { maxLength: 2 }),
})

/** Each step: its weight, its arguments, and what it does to the server and to the model. */
const STEPS = {
  claim: [
    4,
    [person],
    async (model, team, who) => {
      const { item } = await team.post(who, 'queue/claim', {})
      if (!item) return
      const own = model.traces.get(item.traceId).labels.get(who)
      expect(own?.revisions ?? [], 'served what they have labelled').toEqual([])
      give(model, team, who, item.traceId)
    },
  ],

  label: [
    7,
    [person, index, words],
    (model, team, who, at, said) =>
      label(model, team, who, holdingOf(model, who) ?? traceAt(model, at), said),
  ],

  revise: [
    2,
    [person, index, words],
    async (model, team, who, at, said) => {
      const own = [...model.traces].filter(([, trace]) => trace.labels.get(who)?.revisions.length)
      if (own.length > 0) await label(model, team, who, pick(own, at)[0], said)
    },
  ],

  undo: [
    3,
    [person, index],
    async (model, team, who, at) => {
      const own = [...model.traces].filter(([, trace]) => trace.labels.get(who)?.revisions.length)
      if (own.length === 0) return
      const [traceId, trace] = pick(own, at)
      await team.post(who, 'labels/undo', { traceId })
      const history = trace.labels.get(who)
      history.revisions.pop()
      history.revision += 1
      if (history.revisions.length > 0) return
      trace.secondDismissed = false
      followHolds(model, team, who, await team.post(who, 'queue/hold', { traceIds: [traceId] }))
    },
  ],

  leave: [
    4,
    [person, fc.constantFrom('skip', 'dismiss', 'ask')],
    async (model, team, who, how) => {
      const traceId = holdingOf(model, who)
      if (!traceId || model.holders.get(traceId).until <= team.now()) return
      if (how === 'skip') await team.post(who, 'queue/release', { traceId, skip: true })
      if (how === 'ask') await team.post(who, 'queue/ask', { traceId, question: 'Is it right?' })
      if (how === 'dismiss') {
        const { held } = await team.post(who, 'queue/dismiss', { traceIds: [traceId] })
        expect(held).toEqual([])
        if (judgmentOf(model, traceId)?.state === 'waiting') {
          model.traces.get(traceId).secondDismissed = who
        }
      }
      letGo(model, who, traceId)
      model.lastSteps.set(who, { traceId, undo: how })
    },
  ],

  takeBack: [
    3,
    [person],
    async (model, team, who) => {
      const step = model.lastSteps.get(who)
      if (!step) return
      model.lastSteps.delete(who)
      const trace = model.traces.get(step.traceId)
      if (step.undo === 'dismiss' && trace.secondDismissed === who) trace.secondDismissed = false
      followHolds(model, team, who, await team.post(who, 'queue/take-back', step))
    },
  ],

  disconnect: [
    1,
    [person, fc.constantFrom(9000, 3 * MINUTE_MS)],
    async (model, team, who, forMs) => {
      const own = [...model.holders].filter(
        ([, held]) => held.who === who && held.until > team.now(),
      )
      const traceIds = own.map(([traceId]) => traceId)
      if (traceIds.length === 0) return
      for (const [, held] of own) held.until = team.now() + DISCONNECTED_MS
      await team.dropConnection(who, traceIds)
      team.wait(forMs)
      const other = team.people.find((one) => one !== who)
      await STEPS.claim[2](model, team, other)
      for (const traceId of traceIds) letGo(model, who, traceId)
      followHolds(model, team, who, await team.post(who, 'queue/hold', { traceIds }))
    },
  ],

  settle: [
    2,
    [index],
    async (model, team, at) => {
      const labels = [...model.traces].flatMap(([traceId, trace]) =>
        standingLabels(trace).map((one) => ({ ...one, traceId })),
      )
      if (labels.length === 0) return
      const { id: labelId, verdict, traceId } = pick(labels, at)
      await team.post(team.lead, 'labels/settle', { labelId })
      model.traces.get(traceId).settlement = { labelId, verdict }
      model.holders.delete(traceId)
    },
  ],

  unsettle: [
    1,
    [index],
    async (model, team, at) => {
      const settled = [...model.traces].filter(([, { settlement }]) => settlement)
      if (settled.length === 0) return
      const [traceId, trace] = pick(settled, at)
      await team.post(team.lead, 'labels/unsettle', { traceId })
      trace.settlement = null
    },
  ],

  file: [
    3,
    [index, index, fc.boolean()],
    async (model, team, at, category, filed) => {
      const labelled = [...model.traces.values()].filter((one) => standingLabels(one).length > 0)
      if (labelled.length === 0) return
      const trace = pick(labelled, at)
      const id = pick(survivors(model), category)
      const labelIds = [standingLabels(trace)[0].id]
      await team.post(team.lead, 'taxonomy/filings', { labelIds, [filed ? 'add' : 'remove']: [id] })
      const meant = [...model.categories.keys()].filter((old) => survivorOf(model, old) === id)
      for (const old of filed ? [id] : meant) trace.filings.set(old, filed)
    },
  ],

  merge: [
    1,
    [index, index],
    async (model, team, from, into) => {
      const [source, targetId] = [from, into].map((at) => pick(survivors(model), at))
      if (source === targetId) return
      await team.changeTaxonomy({ kind: 'merge', sourceIds: [source], targetId })
      model.categories.get(source).mergedInto = targetId
    },
  ],

  split: [
    1,
    [index],
    async (model, team, at) => {
      const parts = [{ name: unique('Part ') }]
      await team.changeTaxonomy({ kind: 'split', id: pick(survivors(model), at), parts })
      const { id } = (await team.get('categories')).categories.at(-1)
      model.categories.set(id, { mergedInto: null, archived: false })
    },
  ],

  archive: [
    1,
    [index],
    async (model, team, at) => {
      const id = pick(survivors(model), at)
      const category = model.categories.get(id)
      await team.changeTaxonomy({ kind: category.archived ? 'restore' : 'archive', id })
      category.archived = !category.archived
    },
  ],

  addCases: [
    2,
    [],
    async (model, team) => {
      await team.post(team.lead, 'datasets/picked/cases/from-labels', {})
      for (const traceId of model.traces.keys()) {
        const isSettled = judgmentOf(model, traceId)?.state === 'settled'
        if (isSettled && !model.removed.has(traceId)) model.cases.add(traceId)
      }
    },
  ],

  removeCase: [
    1,
    [index],
    async (model, team, at) => {
      const { cases } = await team.get('datasets/picked/cases')
      if (cases.length === 0) return
      const { id, origin } = pick(cases, at)
      await team.call(team.lead, 'DELETE', `datasets/picked/cases/${id}`)
      model.cases.delete(origin.traceId)
      model.removed.add(origin.traceId)
    },
  ],

  setRule: [
    1,
    [fc.constantFrom(undefined, 'fail', 'pass'), fc.option(index), fc.boolean()],
    async (model, team, verdict, category, withCorrection) => {
      const categoryIds = category === null ? [] : [pick(survivors(model), category)]
      model.rule = { verdict, categoryIds, withCorrection }
      await team.call(team.lead, 'PUT', 'datasets/ruled/rule', { rule: model.rule })
    },
  ],

  freeze: [
    1,
    [fc.constantFrom('picked', 'ruled')],
    async (model, team, name) => {
      // A rule adds its cases in the background.
      await team.settle()
      const working = await team.download(`datasets/${name}/export`)
      if (working === '') return
      const { number } = await team.post(team.lead, `datasets/${name}/versions`, {})
      const path = `datasets/${name}/export?version=${number}`
      expect(await team.download(path)).toBe(working)
      model.frozen.push({ path, text: working })
    },
  ],
}

function commandOf(name, [, parameters, run]) {
  return fc.tuple(...parameters).map((values) => ({
    check: () => true,
    async run(model, team) {
      const named = values.map((value, at) =>
        parameters[at] === person ? team.people[value] : value,
      )
      await run(model, team, ...named)
      await checkEverything(model, team)
    },
    toString: () => `${name}(${JSON.stringify(values).slice(1, -1)})`,
  }))
}

export const commands = Object.entries(STEPS).flatMap(([name, step]) =>
  Array(step[0]).fill(commandOf(name, step)),
)

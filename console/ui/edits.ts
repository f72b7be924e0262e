import type { Was } from '../../server/contract/common.js'
import { api, ApiError } from '../platform/api.js'
import { formatNumber } from '../platform/format.js'
import { askWhichToKeep, type Difference } from './conflict-dialog.js'
import { commonStrings } from './strings.js'

/** What the form calls each field, and how it shows a value that is stored in another shape. */
export type FieldNames = Record<string, string | [name: string, show: (value: never) => unknown]>

export interface Edit<Thing = object> {
  /** What the editor saw before they began. */
  start: Thing
  change: Partial<Thing>
  names: FieldNames
}

export type Step<Thing> = (latest: Thing) => Partial<Thing> | Promise<Partial<Thing>>

const MOST_TRIES = 5

export const asPercent = (share: number) => `${formatNumber(share * 100)}%`

export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one ?? null) === JSON.stringify(other ?? null)
}

const valueOf = (thing: object, field: string): unknown => Reflect.get(thing, field) ?? null

function pick(thing: object, fields: string[]): Was {
  return Object.fromEntries(fields.map((field) => [field, valueOf(thing, field)]))
}

/** The newer values that a refusal names. Any other failure is thrown on. */
function newerValues(error: unknown): Was {
  if (error instanceof ApiError && error.current) return error.current
  throw error
}

/** Throws when the person goes back to the form without choosing. */
export async function prefersTheirs(theirs: Was, mine: object, names: FieldNames) {
  const differences = Object.keys(theirs).map((field): Difference => {
    const entry = names[field] ?? field
    const [name, show] = typeof entry === 'string' ? [entry] : entry
    const shown = (value: unknown) => (show && value !== null ? show(value as never) : value)
    return { name, theirs: shown(theirs[field]), mine: shown(valueOf(mine, field)) }
  })
  const choice = await askWhichToKeep(differences)
  if (choice === 'undecided') throw new Error(commonStrings.changedMeanwhile)
  return choice === 'theirs'
}

/** Sends only the fields that were changed, so that someone else's edit of the others is kept. */
export async function sendChangedFields<Reply>(
  { start, change, names }: Edit,
  send: (body: object) => Promise<Reply>,
): Promise<Reply> {
  const changed = Object.entries(change).filter(
    ([field, value]) => !isSame(value, valueOf(start, field)),
  )
  const mine = Object.fromEntries(changed)
  try {
    return await send({ ...mine, was: pick(start, Object.keys(mine)) })
  } catch (error) {
    const theirs = newerValues(error)
    const taken = (await prefersTheirs(theirs, mine, names)) ? theirs : {}
    return sendChangedFields(
      { start: { ...start, ...theirs }, change: { ...mine, ...taken }, names },
      send,
    )
  }
}

export function patchEdit<Thing extends object>(path: string, edit: Edit<Thing>): Promise<Thing> {
  return sendChangedFields(edit, (body) => api.patch<Thing>(path, body))
}

/**
 * For a thing that is saved whole. `send` puts `was` in its request. Gives `undefined` when the
 * person takes the other's version, which the caller then reads again.
 */
export async function sendEdit<Reply>(
  { start, change, names }: Edit,
  send: (was: Was) => Promise<Reply>,
): Promise<Reply | undefined> {
  try {
    return await send(pick(start, Object.keys(names)))
  } catch (error) {
    const theirs = newerValues(error)
    if (await prefersTheirs(theirs, change, names)) return undefined
    return sendEdit({ start: { ...start, ...theirs }, change, names }, send)
  }
}

/** For a step such as adding to a list, which applies as well to whatever is stored by now. */
export async function patchLatest<Thing extends object>(
  path: string,
  step: Step<Thing>,
): Promise<Thing> {
  for (let tries = 1; ; tries++) {
    const latest = await api.get<Thing>(path)
    const change = await step(latest)
    try {
      return await api.patch<Thing>(path, { ...change, was: pick(latest, Object.keys(change)) })
    } catch (error) {
      const overtaken = error instanceof ApiError && error.current
      if (!overtaken || tries === MOST_TRIES) throw error
    }
  }
}

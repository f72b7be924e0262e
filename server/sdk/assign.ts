import type { Assignments } from '../contract/experiments.js'
import { assignmentsCopy } from './assignments-copy.js'
import { messageOf, type Report } from './errors.js'
import type { Connection } from './post.js'

/** A longer segment would have the whole trace refused. */
const LONGEST_SEGMENT = 256

type Variant = Assignments['experiments'][number]['variants'][number]

/** Spread `segments` into a JSON trace's, or set `attributes` on an OpenTelemetry span. */
export interface TraceMarks {
  segments: Record<string, string>
  attributes: Record<string, string>
}

export interface Assignment extends TraceMarks {
  variant: string
  /** Neither is set until the experiment has been read once, so keep a prompt of your own. */
  text?: string
  reference?: string
  /** Unset when the experiment is stopped or could not be read. */
  tag?: string
}

export function assigner(connection: Connection, report: Report) {
  const currentCopy = assignmentsCopy(connection, report)
  const reported = new Set<string>()

  function reportOnce(message: string, cause?: unknown) {
    if (!reported.has(message)) report(message, cause)
    reported.add(message)
  }

  function marksOf(given: (string | undefined)[]): TraceMarks {
    const tags = [...new Set(given.flatMap((tag) => tag ?? []))].sort()
    while (tags.join().length > LONGEST_SEGMENT) {
      reportOnce(`left ${tags.pop()} off a trace: its tags are over ${LONGEST_SEGMENT} characters`)
    }
    const variant = tags.join()
    if (!variant) return { segments: {}, attributes: {} }
    return { segments: { variant }, attributes: { 'tellback.variant': variant } }
  }

  async function choose(name: string, userId?: string): Promise<Variant | undefined> {
    const { experiments, isTrusted } = await currentCopy()
    const experiment = experiments.find((known) => known.name === name)
    if (!experiment) {
      if (isTrusted) reportOnce(`there is no experiment "${name}"`)
      return undefined
    }
    const { variants, noUserTag } = experiment
    if (isTrusted && userId) return variantAt(variants, await positionOf(name, userId))
    return variants[0] && { ...variants[0], tag: isTrusted ? noUserTag : undefined }
  }

  async function assign(experiment: string, user?: string | number | null): Promise<Assignment> {
    const userId = String(user ?? '').trim() || undefined
    const chosen = await choose(experiment, userId).catch((error: unknown) => {
      reportOnce(`assigned the baseline of "${experiment}": ${messageOf(error)}`, error)
      return undefined
    })
    const { name: variant = 'baseline', text, reference, tag } = chosen ?? {}
    return { variant, text, reference, tag, ...marksOf([tag]) }
  }

  return {
    assign,
    combine: (...assignments: Assignment[]) => marksOf(assignments.map((one) => one?.tag)),
  }
}

/** From 0 up to 1. */
async function positionOf(experiment: string, userId: string): Promise<number> {
  const bytes = new TextEncoder().encode(`${experiment}:${userId}`)
  return new DataView(await crypto.subtle.digest('SHA-256', bytes)).getUint32(0) / 2 ** 32
}

function variantAt(variants: Variant[], position: number): Variant | undefined {
  const point = position * variants.reduce((sum, { weight }) => sum + weight, 0)
  let reached = 0
  return variants.find(({ weight }) => point < (reached += weight))
}

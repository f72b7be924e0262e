import type { CaseContent } from '../../contract/cases.js'
import type { Step } from '../../contract/traces.js'

/** Starts are often cut to a millisecond, so a step can seem to end after the next began. */
const CLOCK_SLACK_MS = 1

type Cut = Pick<CaseContent, 'toolResults' | 'documents' | 'failingStep' | 'afterCut'>

/** Parts what the app knew when it took the failing step from what it learned later. */
export function cutSteps(steps: Step[], index: number | null): Cut {
  const failing = index === null ? undefined : steps[index]
  if (index === null || !failing) return lookupsOf(steps)
  const chosenAt = failing.kind === 'tool' ? askingModelCall(steps, index) : index
  const open = new Set([...enclosing(steps, index), ...enclosing(steps, chosenAt)])
  const isKnown = (step: Step, at: number) =>
    at < chosenAt && !open.has(step) && !isRunningAt(step, failing.startMs)
  const { kind, name, input = null } = failing
  return {
    ...lookupsOf(steps.filter(isKnown)),
    failingStep: { index, kind, name, arguments: input },
    afterCut: lookupsOf(steps.filter((step, at) => !isKnown(step, at))),
  }
}

function lookupsOf(steps: Step[]) {
  const tools = steps.filter(
    ({ kind, documents }) => kind === 'tool' || (kind === 'retrieval' && !documents?.length),
  )
  return {
    toolResults: tools.map((step) => ({
      name: step.name,
      arguments: step.input ?? null,
      result: step.output ?? null,
      error: step.error ?? null,
    })),
    documents: steps.flatMap((step) => step.documents ?? []),
  }
}

/**
 * Calls that a model asks for together are chosen before any of them returns. Only a timed model
 * step shows this: a chat log has no step for a model call that said nothing.
 */
function askingModelCall(steps: Step[], index: number): number {
  const around = enclosing(steps, index)
  for (let at = index - 1; at >= 0; at -= 1) {
    const step = steps[at]
    if (step?.kind !== 'model') continue
    if (step.startMs === undefined || around.includes(step)) break
    const isInOtherTool = enclosing(steps, at).some(
      (outer) => outer.kind === 'tool' && !around.includes(outer),
    )
    if (!isInOtherTool) return at
  }
  return index
}

/** The steps that this one is nested in. What they return comes after it. */
function enclosing(steps: Step[], index: number): Step[] {
  const found: Step[] = []
  const startMs = steps[index]?.startMs
  let depth = steps[index]?.depth ?? 0
  for (let at = index - 1; at >= 0 && depth > 0; at -= 1) {
    const step = steps[at]
    if (!step || (step.depth ?? 0) >= depth) continue
    if (startMs !== undefined && (endOf(step) ?? Infinity) < startMs) continue
    found.push(step)
    depth = step.depth ?? 0
  }
  return found
}

function endOf({ startMs, durationMs }: Step): number | undefined {
  return startMs === undefined || durationMs === undefined ? undefined : startMs + durationMs
}

function isRunningAt(step: Step, timeMs = Infinity): boolean {
  return (endOf(step) ?? 0) > timeMs + CLOCK_SLACK_MS
}

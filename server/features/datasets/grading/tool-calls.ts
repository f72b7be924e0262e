import { isDeepStrictEqual } from 'node:util'
import { isInteger, isSafeNumber, parse } from 'lossless-json'
import type { CaseContent, ToolCall } from '../../../contract/cases.js'

/** Two long ids that differ in their last digits must not round to one number. */
const exactNumber = (digits: string) =>
  isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits)

export function parsedOrText(text: string): unknown {
  try {
    return parse(text, null, exactNumber)
  } catch {
    return text
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** An object may have more keys than are wanted, at any depth. A list must have the same length. */
function holds(given: unknown, wanted: unknown): boolean {
  if (isRecord(given) && isRecord(wanted)) {
    const keys = Object.keys(wanted)
    return keys.every((key) => Object.hasOwn(given, key) && holds(given[key], wanted[key]))
  }
  if (Array.isArray(given) && Array.isArray(wanted)) {
    return given.length === wanted.length && wanted.every((one, at) => holds(given[at], one))
  }
  return given === wanted
}

/** Whether a call has the wanted name and at least its arguments. Null if it did not report them. */
export function callFits(call: ToolCall, wanted: ToolCall): boolean | null {
  if (call.name !== wanted.name) return false
  if (wanted.arguments === null) return true
  return call.arguments === null
    ? null
    : holds(parsedOrText(call.arguments), parsedOrText(wanted.arguments))
}

/** In any spacing and order of keys. A call that was recorded with no arguments has only its name. */
export function isSameCall(call: ToolCall, recorded: ToolCall): boolean {
  if (call.name !== recorded.name) return false
  if (recorded.arguments === null || call.arguments === null) return recorded.arguments === null
  return isDeepStrictEqual(parsedOrText(call.arguments), parsedOrText(recorded.arguments))
}

/** All that the judged answer's tools returned, before and after the case was cut. */
export function recordingOf({ toolResults, afterCut }: CaseContent): CaseContent['toolResults'] {
  return [...toolResults, ...(afterCut?.toolResults ?? [])]
}

/** Whether the judged answer, and so its correction, came after a step that the case lacks. */
export function isCutBeforeLookup({ afterCut }: CaseContent): boolean {
  return afterCut !== undefined && afterCut.toolResults.length + afterCut.documents.length > 0
}

/** The call that an annotator flagged as the first thing that went wrong. */
export function flaggedCall({ verdict, failingStep }: CaseContent): ToolCall | undefined {
  if (verdict !== 'fail' || failingStep?.kind !== 'tool') return undefined
  return { name: failingStep.name, arguments: failingStep.arguments }
}

export function describeCall(call: ToolCall): string {
  return call.arguments === null ? call.name : `${call.name} with ${call.arguments}`
}

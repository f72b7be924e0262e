import { compileFunction } from 'node:vm'
import type { Case, CaseContent } from '../../../contract/cases.js'
import { labelGradingOf, SAYS } from './promptfoo-assertions.js'

// A run executes the scripts that the promptfoo export ships, so the two cannot disagree. They are
// constants of this folder: users' text reaches them only as arguments.

const compiled = new Map<string, ReturnType<typeof compileFunction>>()

function passes(script: string, inputs: Record<string, unknown>): boolean {
  const run = compiled.get(script) ?? compileFunction(script, Object.keys(inputs))
  compiled.set(script, run)
  return run(...Object.values(inputs)) === true
}

/** In any letter case, character width and spacing. */
export function saysPhrase(text: string, phrase: string): boolean {
  return passes(`${SAYS}\nreturn says`, { said: text, value: phrase })
}

/** It has no check, and its label gives nothing to grade by, so a run leaves it unchecked. */
export function isWeak(content: CaseContent): boolean {
  return content.checks.length === 0 && labelGradingOf(content).weak
}

/** Grades by the correction, the highlights or the good answer. Undefined for a weak case. */
export function gradeByLabel(evalCase: Case, output: string) {
  const { name, script, weak, phrases } = labelGradingOf(evalCase)
  if (weak) return undefined
  const context = { vars: { case: { ...evalCase, ...phrases } } }
  return { name, ...phrases, passed: passes(script, { output, context }) }
}

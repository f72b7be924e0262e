import type { CaseContent } from '../../../contract/cases.js'
import { PLACEHOLDER } from '../../../contract/masking.js'

/** The masking placeholders in what a model is given, or is graded against. */
export function placeholdersIn(content: CaseContent): string[] {
  const { input, prompt, rootInput, toolResults, documents, answer, correction, checks } = content
  const tested = [input, prompt, rootInput, toolResults, documents, answer, correction, checks]
  const calls = [content.afterCut, content.correctCall]
  return [...new Set(JSON.stringify([tested, calls]).match(PLACEHOLDER))]
}

import type { Tokens } from '../../contract/traces.js'
import type { ChatDraft, TurnDraft } from './draft.js'
import { estimateMessage, estimateText, hasCount, sumTokens, withEstimate } from './tokens.js'

const WRITES_NOTHING = /embed|rerank/i

/** Gives each turn of a chat its own counts, else its steps' sum, else an estimate from its text. */
export function tokenCounter({ systemPrompt, chat }: ChatDraft) {
  // A running sum, so that a long chat is measured once.
  const before = [0]
  function historyOf(length: number): number {
    for (const message of chat.slice(before.length - 1, length)) {
      before.push((before.at(-1) ?? 0) + estimateMessage(message))
    }
    return before[length] ?? 0
  }

  function estimate({ question, answer, steps, historyLength, details }: TurnDraft) {
    if (!question) return { input: 0, output: 0 }
    const work = steps.filter(({ kind }) => kind === 'tool' || kind === 'retrieval')
    const found = work.map(({ output, documents = [] }) =>
      estimateText(output, ...documents.map(({ content }) => content)),
    )
    const asked = estimateMessage({ role: 'user', content: question })
    const prompt = estimateText(systemPrompt, details?.tools) + historyOf(historyLength) + asked
    return { input: found.reduce((sum, one) => sum + one, prompt), output: estimateText(answer) }
  }

  return (turn: TurnDraft): Tokens => {
    const calls = turn.steps.filter(({ kind }) => kind === 'model')
    const tokens = { ...turn.tokens, ...(!hasCount(turn.tokens) && sumTokens(calls)) }
    // With no model and no model step, a person may have written the answer.
    const isCall = calls.length > 0 || Boolean(turn.model)
    if (!isCall || WRITES_NOTHING.test(turn.model ?? '')) return tokens
    return withEstimate(tokens, () => estimate(turn))
  }
}

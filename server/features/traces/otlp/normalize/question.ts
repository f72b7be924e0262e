import type { TraceDetails } from '../../../../contract/traces.js'
import type { AppExchange } from './app-exchange.js'
import { holdsDocuments, letters, quotes, retrievedTexts } from './passages.js'
import { lastQuestion, questionIn, replyText } from './shapes/app-text.js'
import type { SpanNode } from './span-tree.js'

const MOST_COMPARED = 20
/** An id or a route, which an app may be called with in place of a question. */
const NO_PROSE = /^(?:[A-Z]+ \/)?[\w./:=?&-]*[\w/]$/
const OPENS_A_SLOT = /(?:^|[\n:：>"“'`\]])[ \t]*$/
const CLOSES_A_SLOT = /^[ \t]*(?:$|[\r\n<"”'`[])/

export interface Asked {
  text?: string
  from: NonNullable<TraceDetails['questionFrom']>
}

/** What the user asked. `sent` is the last user message of the call that answered. */
export function findQuestion(
  sent: string | undefined,
  nodes: SpanNode[],
  app: AppExchange,
  reported: string | undefined,
): Asked {
  if (app.questionIsSet) return { text: app.question, from: 'attribute' }
  const calls = nodes.filter(({ reading }) => reading.kind === 'model').slice(0, MOST_COMPARED)
  const prompts = [sent, ...calls.map(({ reading }) => lastQuestion(reading.messages))]
  const wasSent = (text: string | undefined) => prompts.some((prompt) => quotes(prompt, text))
  if (app.question && (!sent || wasSent(app.question) || !NO_PROSE.test(app.question))) {
    return { text: app.question, from: 'root' }
  }

  const documents = retrievedTexts(nodes)
  const isTemplate = holdsDocuments(sent, documents)
  const query = isTemplate || documents.length === 0 ? queryIn(sent, nodes) : undefined
  const isRewritten = query && calls.some((call) => replyText(call)?.trim() === query)
  if (query && !isRewritten) return { text: query, from: 'retrieval' }
  // A browser only points at words that the backend recorded.
  if (wasSent(reported)) return { text: reported, from: 'widget' }
  return { text: query ?? sent, from: isTemplate || isRewritten ? 'guess' : 'call' }
}

/** A query that fills a slot of the prompt. Keywords taken from a sentence do not. */
function queryIn(prompt: string | undefined, nodes: SpanNode[]): string | undefined {
  if (!prompt) return undefined
  return nodes
    .filter(({ reading }) => reading.kind === 'retrieval')
    .slice(0, MOST_COMPARED)
    .flatMap(({ reading }) => questionIn(reading.input)?.trim() || [])
    .find((query) => {
      const places = [prompt.indexOf(query), prompt.lastIndexOf(query)].filter((at) => at >= 0)
      return places.some((at) => {
        const before = prompt.slice(Math.max(0, at - 20), at)
        return OPENS_A_SLOT.test(before) && CLOSES_A_SLOT.test(prompt.slice(at + query.length))
      })
    })
}

/** Whether a message is the question itself, give or take spacing and lines such as `[image]`. */
export function isOnly(message: string, question: string): boolean {
  const words = (text: string) => letters(text.replace(/^\[[^\]\n]{1,200}\]$/gm, ''))
  return words(message) === words(question)
}

import { randomInt } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import express, { type Express, type Response } from 'express'
import helmet from 'helmet'
import * as z from 'zod'
import type { TraceInput } from '../../contract/traces.js'
import type { Api } from '../api.js'
import { replyTo, SCRIPTS, type Language } from '../assistant.js'
import { seededRandom } from '../../platform/random.js'
import { shopPage } from './shop-page.js'
import { shopStyles } from './shop-styles.js'

const ROOT = fileURLToPath(new URL('.', import.meta.resolve('tellback/package.json')))
const WORD_MS = 45

const chatRequest = z.object({
  conversationId: z.string().min(1).max(64),
  history: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })),
  question: z.string().trim().min(1).max(2000),
})
export type ChatRequest = z.infer<typeof chatRequest>

export interface Shop {
  api: Api
  serverUrl: string
  publicKey: string
  /** The assistant answers every topic rightly. */
  fixed: boolean
}

export function shopApp(shop: Shop): Express {
  const app = express()
  const sources = ["'self'", shop.serverUrl]
  const directives = { defaultSrc: sources, imgSrc: ['data:'] }
  app.use(helmet({ contentSecurityPolicy: { useDefaults: false, directives } }))
  app.get('/', (request, response) => {
    const language = request.query.lang ?? request.acceptsLanguages('en', 'zh')
    response.send(shopPage(language === 'zh' ? 'zh' : 'en', shop))
  })
  app.get('/shop.css', (_request, response) => {
    response.type('css').send(shopStyles)
  })
  app.get('/chat.js', (_request, response) => {
    response.sendFile('dist/server/demo/shop/browser-chat.js', { root: ROOT })
  })
  app.post('/chat', express.json({ limit: '1mb' }), async (request, response) => {
    const parsed = chatRequest.safeParse(request.body)
    if (parsed.success) await streamAnswer(shop, parsed.data, response)
    else response.status(400).type('text').send(z.prettifyError(parsed.error))
  })
  // For runs. It stores no trace, and the same question always gets the same answer.
  app.post('/answer', express.json({ limit: '1mb' }), (request, response) => {
    const parsed = chatRequest.pick({ question: true }).safeParse(request.body)
    if (!parsed.success) {
      response.status(400).type('text').send(z.prettifyError(parsed.error))
      return
    }
    const { question } = parsed.data
    const script = SCRIPTS[languageOf(question)]
    const { output, steps } = replyTo(question, script, seededRandom(1), shop.fixed)
    const tools = steps.filter(({ kind }) => kind === 'tool').map(({ name }) => name)
    response.json({ answer: output, tools })
  })
  return app
}

function languageOf(question: string): Language {
  return /\p{Script=Han}/u.test(question) ? 'zh' : 'en'
}

async function streamAnswer({ api, fixed }: Shop, chat: ChatRequest, response: Response) {
  const { conversationId, history, question } = chat
  const language = languageOf(question)
  const script = SCRIPTS[language]
  const random = seededRandom(randomInt(1, 2 ** 31 - 1))
  const reply = replyTo(question, script, random, fixed)
  const trace: TraceInput = {
    ...reply,
    id: crypto.randomUUID(),
    conversationId,
    input: [
      { role: 'system', content: script.system },
      ...history,
      { role: 'user', content: question },
    ],
    model: 'scripted-small',
    segments: { channel: 'web', language, promptVersion: fixed ? 'v14' : 'v13' },
  }
  await api('POST', '/traces', { traces: [trace] })

  // The id goes first, so that the widget can report a user who leaves in mid-answer.
  response.type('text').set('x-trace-id', trace.id).flushHeaders()
  for (const { segment, isWordLike } of new Intl.Segmenter(language, {
    granularity: 'word',
  }).segment(reply.output)) {
    if (response.destroyed) return
    response.write(segment)
    if (isWordLike) await pause(WORD_MS)
  }
  response.end()
}

// Reads a file of agent chats, one `{ messages }` a line in OpenAI's shape, and makes distinct copies.
import { readFileSync } from 'node:fs'

/** `tools` is what the file's calls imply, since a chat log holds no definitions. */
export function readChats(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean)
  const chats = lines
    .map((line) => JSON.parse(line).messages ?? [])
    .filter((messages) => turnsOf(messages).length > 0)
  if (chats.length === 0) throw new Error(`${path} has no line whose "messages" hold an answer`)
  return { chats, tools: toolsOf(chats.flat()) }
}

function toolsOf(messages) {
  const tools = new Map()
  for (const { function: call } of messages.flatMap(({ tool_calls }) => tool_calls ?? [])) {
    const fields = Object.entries(JSON.parse(call.arguments)).map(([name, value]) => [
      name,
      { type: Array.isArray(value) ? 'array' : typeof value },
    ])
    const parameters = { type: 'object', properties: Object.fromEntries(fields) }
    tools.set(call.name, { name: call.name, parameters })
  }
  return [...tools.values()]
}

/** Each turn runs from a user's message up to `end`. One that got no reply is left out. */
export function turnsOf(messages) {
  const starts = messages.flatMap(({ role }, at) => (role === 'user' ? [at] : []))
  return starts
    .map((start, at) => ({ start, end: starts[at + 1] ?? messages.length }))
    .filter(({ start, end }) => end > start + 1)
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyz'.split('')

/** Letters only, so that masking takes it for nothing. */
const wordOf = (random) => Array.from({ length: 7 }, () => random.pick(LETTERS)).join('')

/** JSON stays JSON, and in prose every paragraph changes. */
function marked(text, word) {
  if (!text) return text
  if (/^\[*\{"/.test(text)) return text.replace('{', `{"ref": "${word}", `)
  if (/^[[{]/.test(text)) return text
  return `${text.replaceAll('\n\n', ` ${word}\n\n`)} ${word}`
}

/** The same chat in other bytes, so that no cache can know it. Only the policy stays. */
export function distinctCopy(messages, random) {
  const ofChat = wordOf(random)
  let callIds = []
  return messages.map((message) => {
    const { role } = message
    if (role === 'system') return { role, content: message.content }
    const content = marked(message.content, wordOf(random))
    if (role === 'tool') return { role, content, callId: callIds.shift() }
    const calls = (message.tool_calls ?? []).map(({ function: call }) => ({
      id: `call_${wordOf(random)}${wordOf(random)}`,
      name: call.name,
      arguments: marked(call.arguments, ofChat),
    }))
    callIds = calls.map(({ id }) => id)
    return { role, content, calls }
  })
}

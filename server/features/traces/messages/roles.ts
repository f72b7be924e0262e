import type { Message } from '../../../contract/messages.js'
import { nameOf } from './values.js'

export type Role = Message['role']

const NAMES: Record<Role, string[]> = {
  system: ['system', 'developer', '系统'],
  user: ['user', 'human', 'customer', 'visitor', 'client', '用户', '客户', '访客', '顾客'],
  assistant: [
    'assistant',
    'ai',
    'model',
    'gpt',
    'chatgpt',
    'bot',
    'chatbot',
    'agent',
    '助手',
    '机器人',
    '客服',
    '模型',
  ],
  tool: ['tool', 'function', 'observation', 'function_response', 'ipython', '工具'],
}
const ROLES = new Map(
  Object.entries(NAMES).flatMap(([role, names]) => names.map((name) => [name, role as Role])),
)

/** By the names of providers, of frameworks' classes, and of people's own files. */
export function roleOf(name: unknown): Role | undefined {
  const plain = nameOf(name)?.toLowerCase() ?? ''
  return ROLES.get(plain.replace(/message(?:chunk)?$/, ''))
}

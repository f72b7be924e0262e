import { chatGpt } from './chatgpt.js'
import { dify, difyMessages } from './dify.js'
import { langSmith } from './langsmith.js'
import { libreChat, libreChatTree } from './librechat.js'
import { openWebUi, openWebUiFeedback } from './open-webui.js'
import type { Product } from './product.js'

export const PRODUCTS: Product[] = [
  chatGpt,
  dify,
  difyMessages,
  langSmith,
  libreChat,
  libreChatTree,
  openWebUi,
  openWebUiFeedback,
]

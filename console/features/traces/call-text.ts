import type { ToolCall } from '../../../server/contract/labels.js'
import { defineStrings } from '../../platform/i18n.js'

export const callStrings = defineStrings({
  en: { correctCall: 'Right call' },
  zh: { correctCall: '正确的调用' },
})

export function callText(call: ToolCall): string {
  return call.arguments === null ? call.name : `${call.name}(${call.arguments})`
}

export function correctCallLine(call: ToolCall): string {
  return `${callStrings.correctCall}: ${callText(call)}`
}

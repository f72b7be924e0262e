import type { LabelInput, TogetherReply } from '../../../server/contract/labels.js'
import { api } from '../../platform/api.js'
import { toastError } from '../../ui/toast.js'
import { similarStrings } from './similar-strings.js'

const MOST_IN_A_REQUEST = 500

/** Gives other traces a label's verdict, note and categories. A correction fits one answer only. */
export async function labelTogether(
  { verdict, note, categoryIds }: LabelInput,
  others: string[],
  queue: number | undefined,
) {
  const leftOut: TogetherReply['leftOut'] = []
  for (let start = 0; start < others.length; start += MOST_IN_A_REQUEST) {
    const traceIds = others.slice(start, start + MOST_IN_A_REQUEST)
    const body = { traceIds, verdict, note, categoryIds, queue }
    leftOut.push(...(await api.post<TogetherReply>('/api/v1/labels/together', body)).leftOut)
  }
  const sentences = [...Map.groupBy(leftOut, ({ reason }) => reason)].map(([reason, { length }]) =>
    similarStrings.leftOut(length, similarStrings.because[reason]),
  )
  if (sentences.length > 0) toastError(sentences.join(' '))
}

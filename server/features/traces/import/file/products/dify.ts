import type { Product } from './product.js'

const CUT_ANSWER = /^.{500}\.\.\.$/su

/** A row is one person's feedback on a message, so a message may have a user's and an admin's. */
export const dify: Product = {
  name: 'Dify',
  layout: 'questions',
  marks: ['user_query', 'ai_response', 'feedback_rating', 'message_date'],
  fields: {
    message_id: 'id',
    conversation_id: 'conversation',
    user_query: 'question',
    ai_response: 'answer',
    feedback_rating_raw: 'thumbs',
    feedback_rating: 'thumbs',
    feedback_comment: 'comment',
    feedback_source: 'voter',
    message_date: 'time',
    from_end_user_id: 'user',
  },
  rowsOf: (row) => [{ ...row, cells: { ...row.cells, timeZone: 'UTC' } }],
  warningOf: ({ cells }) =>
    CUT_ANSWER.test(cells.answer ?? '') ? 'Dify cut the answer at 500 characters' : undefined,
}

import { cellOf, fieldsOf, jsonOf, type Product } from './product.js'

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

/** Messages from Dify's API, which hold one feedback, or from its export, which lists them. */
export const difyMessages: Product = {
  name: 'Dify',
  layout: 'questions',
  marks: ['conversation_id', 'query', 'answer', 'retriever_resources'],
  fields: {
    message_id: 'id',
    id: 'id',
    conversation_id: 'conversation',
    query: 'question',
    answer: 'answer',
    retriever_resources: 'contexts',
    feedback: 'metadata',
    created_at: 'time',
  },
  rowsOf(row, cell) {
    // An app with no knowledge base has an empty list too, so that is no retrieval.
    const contexts = row.cells.contexts === '[]' ? undefined : row.cells.contexts
    const given = [jsonOf(cell('feedback'))].flat().map(fieldsOf)
    return (given.length > 0 ? given : [{}]).map(({ rating, content, from_source: voter }) => {
      const vote = { thumbs: cellOf(rating), comment: cellOf(content), voter: cellOf(voter) }
      return { ...row, cells: { ...row.cells, ...vote, contexts, timeZone: 'UTC' } }
    })
  },
}

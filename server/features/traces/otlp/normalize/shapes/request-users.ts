import { type Fields, fieldsOf, nameOf } from '../../../messages/values.js'

/** The ids by which a request's settings name the end user to a model's provider. */
export function usersInSettings({ user, safety_identifier, user_id, metadata }: Fields): string[] {
  const named = [user, safety_identifier, user_id, fieldsOf(metadata).user_id]
  return named.flatMap((value) => nameOf(value) ?? [])
}

/** Only in a model's request: a tool's `user_id` may be anyone's, and a template's `user` is text. */
export function usersInBody(body: Fields): string[] {
  const isRequest = body.model && (body.messages ?? body.input ?? body.contents ?? body.prompt)
  return isRequest ? usersInSettings(body) : []
}

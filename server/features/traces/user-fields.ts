export const USER = '[user]'

// A field of JSON, or of a dict or an object that Python printed.
const USER_FIELD =
  /((?:user|safety_id)[\w.-]{0,20}(?:\\*["']\s{0,4}:\s{0,4}|=))(\\*["'])?((?:[^"'\\,}]|'(?=\w)){1,256})/gi

export function withoutUserIds(text: string, userIds: string[]): string {
  if (!userIds.some((id) => text.includes(id))) return text
  return text.replace(USER_FIELD, (field, key: string, quote?: string, id?: string) => {
    if (!userIds.includes(id ?? '')) return field
    return quote ? key + quote + USER : `${key}null`
  })
}

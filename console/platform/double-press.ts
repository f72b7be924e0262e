/**
 * An action often moves a list, so the second half of a double press would land on something that
 * nobody has read. This drops it, for every button and shortcut. A button that is meant to be
 * pressed quickly again, such as "Next", has the attribute `data-repeatable`.
 */

/** Nobody has read an item this soon after it appeared. */
const UNSEEN_MS = 250
const MODIFIERS = new Set(['Alt', 'Control', 'Meta', 'Shift'])

let lastKey: string | undefined
let unseenUntil = 0
let keyIsDoubled = false
let clicksBeganOnButton = false

/** Call it when something new takes the place of what a key acted on. */
export function noteShown(): void {
  unseenUntil = performance.now() + UNSEEN_MS
}

/** Whether the key that is down is held, or repeats the last one too soon to be meant. */
export function isDoublePress(): boolean {
  return keyIsDoubled
}

function onKeyDown(event: KeyboardEvent): void {
  if (MODIFIERS.has(event.key)) return
  const key = event.ctrlKey || event.metaKey ? `Control+${event.key}` : event.key
  keyIsDoubled = event.repeat || (key === lastKey && performance.now() < unseenUntil)
  lastKey = key
  // Someone who keeps hammering a key has not read anything either.
  noteShown()
}

function forgetKey(): void {
  lastKey = undefined
  keyIsDoubled = false
}

function onClick(event: MouseEvent): void {
  const button = event.composedPath().find((target) => target instanceof HTMLButtonElement)
  if (!event.isTrusted || button?.hasAttribute('data-repeatable')) return
  const onButton = button !== undefined
  // `detail` counts the clicks of a series, and is 0 when Enter or Space pressed the button.
  if (event.detail === 1) clicksBeganOnButton = onButton
  const byKey = event.detail === 0 && onButton && keyIsDoubled
  const byPointer = event.detail > 1 && (onButton || clicksBeganOnButton)
  if (!byKey && !byPointer) return
  keyIsDoubled = false
  event.preventDefault()
  event.stopImmediatePropagation()
}

addEventListener('keydown', onKeyDown, { capture: true })
addEventListener('pointerdown', forgetKey, { capture: true })
addEventListener('beforeinput', forgetKey, { capture: true })
addEventListener('click', onClick, { capture: true })

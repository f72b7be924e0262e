type TextBox = HTMLInputElement | HTMLTextAreaElement

function textBoxOf(event: Event): TextBox | undefined {
  const [target] = event.composedPath()
  const isBox = target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement
  return isBox ? target : undefined
}

/** Knows whether a part of the page holds typing. Give it that part's `beforeinput` events. */
export class TypedText {
  private readonly firstValues = new Map<TextBox, string>()

  note(event: Event): void {
    const box = textBoxOf(event)
    if (box && !this.firstValues.has(box)) this.firstValues.set(box, box.value)
  }

  get exists(): boolean {
    return [...this.firstValues].some(([box, first]) => box.isConnected && box.value !== first)
  }

  focus(): void {
    ;[...this.firstValues.keys()].findLast((box) => box.isConnected)?.focus()
  }

  forget(): void {
    this.firstValues.clear()
  }
}

// Browsers empty a search box on Escape.
addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && textBoxOf(event)?.type === 'search') event.preventDefault()
})

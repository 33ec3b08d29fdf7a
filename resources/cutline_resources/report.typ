// The look of the PDF report. Its content arrives as JSON, and is only ever shown as text.
#let doc = json(bytes(sys.inputs.document))
#let grey = luma(70)

#set document(title: doc.title, author: if doc.authors == "" { () } else { doc.authors })
#set page(paper: "a4", margin: 20mm, numbering: "1 / 1")
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 10.5pt, lang: "en", hyphenate: false, ligatures: false)
#set par(spacing: 1.2em)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(11.5pt)

// A long name without spaces must not run out of its cell. A vowel sign or accent stays with its letter.
#let breakable(words) = {
  show regex("\S{17,}"): found => found.text.matches(regex("(?:[^_./-]\p{M}*){1,12}[_./-]*|[_./-]+")).map(part => box(part.text)).join()
  words
}
#let caption(part) = text(9.5pt)[*#part.label* #part.caption]

#let tabular(part, mark) = block(breakable: part.rows.len() > 25, width: 100%, above: 1.4em, below: 1.4em, {
  block(sticky: true, below: 0.6em, mark + caption(part))
  set text(9pt, number-width: "tabular")
  set par(leading: 0.45em)
  table(
    columns: part.shares.map(share => share * 100%),
    align: (x, y) => (if part.is_text.at(x) { left } else { right }) + (if y == 0 { bottom } else { top }),
    stroke: none,
    // Text that follows a number keeps its distance.
    inset: (x, y) => (left: if x > 0 and part.is_text.at(x) and not part.is_text.at(x - 1) { 9pt } else { 3pt }, right: 3pt, y: 3.2pt),
    table.header(table.hline(), ..part.headings.map(name => strong(breakable(name))), table.hline(stroke: 0.5pt)),
    ..part.rows.map(row => row.map(((value, interval)) => table.cell(breakable: false, {
      breakable(value)
      if interval != "" { (if part.stacks { linebreak() } else { [ ] }) + box(text(grey, interval)) }
    }))).flatten(),
    table.hline(),
  )
  block(above: 0.6em, text(8.5pt, grey, part.notes.join(" ")))
})

#let pictures(part, mark) = block(breakable: false, width: 100%, above: 1.4em, below: 1.4em, {
  mark
  align(center, image(bytes(part.svg), format: "svg", width: part.size * 1mm, alt: part.caption))
  block(above: 0.6em, caption(part))
})

#let paragraph(words) = if words.starts-with(doc.caution) {
  par(strong(doc.caution) + words.slice(doc.caution.len()))
} else {
  par(words)
}

#block(below: 0.9em, text(18pt, weight: "bold", doc.title))
#if doc.authors != "" { block(below: 0.8em, text(12pt, doc.authors)) }
#text(grey, doc.subtitle)

#for part in doc.blocks {
  // The preview turns to a section by these.
  let mark = context [#metadata(here().page() - 1 + here().position().y / page.height) <place>]
  if part.kind == "Heading" { heading(level: part.level, mark + part.text) } else if part.kind == "Paragraph" {
    block(sticky: part.leads, mark + paragraph(part.text))
  } else if part.kind == "Bullets" {
    block(mark + list(spacing: 0.8em, ..part.items))
  } else if part.kind == "References" {
    block(mark + text(9.5pt, enum(spacing: 0.7em, ..part.items)))
  } else if part.kind == "PrintedTable" { tabular(part, mark) } else { pictures(part, mark) }
}

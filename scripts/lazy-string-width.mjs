// yargs imports string-width, whose Unicode tables take about as long to set up as Node takes to start.
// The bundle sets them up only when some text needs them.
export default function stringWidth(text, options) {
  if (typeof text === 'string' && /^[ -~]*$/.test(text)) return text.length;
  return require('string-width-itself').default(text, options);
}

/** An empty page that a module fills from a data file, whose name it computes. Its button works only with scripts. */
export const COUNTER_APP = {
  '/': '<!doctype html><title>Harbour</title><div id="app"></div><script type="module" src="/app.js"></script>',
  '/boats.json': '{"count":12}',
  '/app.js': `let { count } = await (await fetch(['/boats', 'json'].join('.'))).json();
    app.innerHTML = '<h1>Boats in the harbour: <output></output></h1><button>Add a boat</button>';
    const show = () => { app.querySelector('output').value = count++; };
    app.querySelector('button').onclick = show;
    show();`,
};

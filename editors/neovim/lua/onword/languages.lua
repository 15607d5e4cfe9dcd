-- The language ids that the server knows. A test keeps them in step with it.
local function ids(text)
  return vim.split(text, "%s+", { trimempty = true })
end

return {
  prose = ids([[
    NeogitCommitMessage asciidoc asciidoctor email git-commit gitcommit hgcommit jj jj-commit jjdescription latex
    mail markdown markdown.gfm markdown.mdx markdown.pandoc mdx org pandoc plaintex plaintext quarto
    restructuredtext rmarkdown rmd rst scminput tex text typst
  ]]),
  source = ids([[
    arduino astro bash bzl c clojure cmake cpp cs csharp css cuda cuda-cpp cython dart dockercompose dockerfile
    dosini elisp elixir elm emacs-lisp erlang fennel fish fsharp github-actions-workflow glsl go groovy haskell hcl
    hlsl html ini java javascript javascript.jsx javascriptreact json5 jsonc julia kotlin less lisp lua luau make
    makefile matlab mysql nix objc objcpp objective-c objective-cpp ocaml octave perl php pip-requirements plsql
    powershell proto proto3 ps1 purescript pyrex python r racket requirements ruby rust sass scala scheme scss sh
    shellscript solidity sql starlark svelte svg swift terraform toml typescript typescript.tsx typescriptreact vim
    viml vue xhtml xml yaml yaml.docker-compose zig zsh
  ]]),
}

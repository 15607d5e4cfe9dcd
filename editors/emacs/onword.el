;;; onword.el --- Onword's word list through Eglot  -*- lexical-binding: t -*-

(defun onword-start ()
  "Start Onword, but not in the other modes that derive from `text-mode', such as HTML."
  (when (and buffer-file-name (memq major-mode '(markdown-mode gfm-mode org-mode rst-mode text-mode)))
    (require 'eglot)
    (setq-local eglot-server-programs
                '((((markdown-mode :language-id "markdown")
                    (org-mode :language-id "org")
                    (rst-mode :language-id "rst")
                    (text-mode :language-id "text"))
                   "onword" "serve")))
    (eglot-ensure)))

(add-hook 'text-mode-hook #'onword-start)

lockstep_embed(lockstep_fuzz report_style ${CMAKE_CURRENT_LIST_DIR}/style.css)

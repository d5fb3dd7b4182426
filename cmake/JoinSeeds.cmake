# cmake -DLIST=<file of paths> -DOUTPUT=<file> -P JoinSeeds.cmake joins cases, each ended by a form feed.
string(ASCII 12 form_feed)
file(STRINGS ${LIST} paths ENCODING UTF-8)
file(WRITE ${OUTPUT} "")
foreach(path IN LISTS paths)
  file(READ ${path} text)
  file(APPEND ${OUTPUT} "${text}${form_feed}")
endforeach()

# usage: cmake -DSCRIPTS=LIST -DOUT=FILE -P embed.cmake
# Puts page.css and the scripts into page.html, and writes that as the C array `html_template`.

file(READ page.html page)
file(READ page.css style)
set(script "")
foreach(name IN LISTS SCRIPTS)
    file(READ ${name} text)
    string(APPEND script "${text}\n")
endforeach()
string(REPLACE "/* style */" "${style}" page "${page}")
string(REPLACE "/* script */" "${script}" page "${page}")

string(HEX "${page}" bytes)
string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
file(WRITE "${OUT}" "const unsigned char html_template[] = {${bytes}0};\n")

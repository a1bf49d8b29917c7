module scevscript

go 1.25.0

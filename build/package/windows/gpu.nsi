; Unpacks the zip's GPU back end, which takes 12 MB in the only compression that every Explorer opens.
; pack.sh defines STAGE, ICON and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
SilentInstall silent
SetCompressor /SOLID lzma
SetCompressorDictSize 64

Name "JARVIS's GPU speech"
Caption JARVIS
Icon "${ICON}"
OutFile "${OUTPUT}"

!macro Say text
	; The window is silent only in that it has no pages.
	StrCpy $0 $CMDLINE "" -2
	StrCmp $0 "/S" +2
	MessageBox MB_OK "${text}"
!macroend

Section
	IfFileExists "$EXEDIR\lib\gpu\ggml.dll" 0 failed
	SetOutPath "$EXEDIR\lib\gpu"
	SetOverwrite try
	ClearErrors
	File "${STAGE}/lib/gpu/ggml-vulkan.dll"
	IfErrors failed
	!insertmacro Say "GPU speech is added. JARVIS will try your graphics card at its next start."
	Return
failed:
	!insertmacro Say "GPU speech wasn't added. Extract the whole zip into a folder of your own, quit JARVIS, and run this from there."
	SetErrorLevel 1
SectionEnd

; Installs for one user, so it needs no administrator. nsis.py defines APP, ICON, INSTALLER, VERSION.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Tagripple"
OutFile "${INSTALLER}"

!define WINDOW "$INSTDIR\tagripple-window.exe"
!define SHORTCUT "$SMPROGRAMS\Tagripple.lnk"
; Windows puts this folder on the user's PATH, which therefore needs no editing.
!define COMMAND_FOLDER "$LOCALAPPDATA\Microsoft\WindowsApps"
!define FOLDER_MENU "Software\Classes\Directory\shell\Tagripple"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tagripple"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!include LogicLib.nsh
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro RequireClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL "Close Tagripple first." /SD IDCANCEL IDRETRY`
            Abort "Tagripple is running."
        ${EndIf}
    ${Loop}
!macroend

; The folder cannot be chosen, so that removing it whole never takes anything else along.
!macro RemoveApp
    StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Tagripple"
    !insertmacro RequireClosed "${WINDOW}"
    !insertmacro RequireClosed "$INSTDIR\tagripple.exe"
    RMDir /r "$INSTDIR"
!macroend

Section
    !insertmacro RemoveApp
    SetOutPath "$INSTDIR"
    File /r "${APP}\*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "${SHORTCUT}" "${WINDOW}"

    CreateDirectory "${COMMAND_FOLDER}"
    FileOpen $0 "${COMMAND_FOLDER}\tagripple.cmd" w
    FileWrite $0 '@"%LOCALAPPDATA%\Programs\Tagripple\tagripple.exe" %*$\r$\n'
    FileClose $0

    WriteRegStr HKCU "${FOLDER_MENU}" "" "Open with Tagripple"
    WriteRegStr HKCU "${FOLDER_MENU}" "Icon" "${WINDOW}"
    WriteRegStr HKCU "${FOLDER_MENU}\command" "" '"${WINDOW}" "%1"'

    WriteRegStr HKCU "${LISTING}" "DisplayName" "Tagripple"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${WINDOW}"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

; The library, with the user's tags, stays.
Section Uninstall
    !insertmacro RemoveApp
    Delete "${SHORTCUT}"
    Delete "${COMMAND_FOLDER}\tagripple.cmd"
    DeleteRegKey HKCU "${FOLDER_MENU}"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd

; Installs Cutline for one user, without administrator rights. packaging/build_installer.py compiles it.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode" ; Debian's NSIS has it, and it needs no 32-bit Wine
    Target amd64-unicode
!else
    Unicode true
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"
!define CLASSES "Software\Classes"
!define TYPE "Cutline.Project"

Name Cutline
OutFile "${OUTPUT}"
BrandingText "Cutline ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Cutline"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Cutline
VIAddVersionKey FileDescription "Cutline Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright ""

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Cutline ${VERSION} for you alone, and needs no administrator.$\n$\n\
    It adds Cutline to your Start menu, and makes it open .cutline projects."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Cutline.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Cutline will be removed. Your projects, data and settings stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A program that is running cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Cutline is open. Close it first." /SD IDCANCEL IDRETRY +2
        Abort "Cutline is open, so nothing was changed."
    ${Loop}
!macroend

; Only what was installed, and only from a folder that holds Cutline: the user may keep files of their own there.
!macro RemoveProgram
    !insertmacro WaitUntilClosed Cutline.exe
    !insertmacro WaitUntilClosed cutline-console.exe
    ${If} ${FileExists} "$INSTDIR\Cutline.exe"
        RMDir /r "$INSTDIR\_internal"
        RMDir /r "$INSTDIR\licences"
    ${EndIf}
    Delete "$INSTDIR\Cutline.exe"
    Delete "$INSTDIR\cutline-console.exe"
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; that file types have changed
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        MessageBox MB_ICONSTOP "Cutline needs Windows 10 or later." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    !insertmacro RemoveProgram ; libraries of two versions must not mix
    SetOutPath "$INSTDIR"
    File /r "${APP}\*"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    SetOutPath "$DOCUMENTS" ; where the shortcut starts it, and so where its file dialogs first look
    CreateShortcut "$SMPROGRAMS\Cutline.lnk" "$INSTDIR\Cutline.exe"

    WriteRegStr HKCU "${CLASSES}\.cutline" "" "${TYPE}"
    WriteRegStr HKCU "${CLASSES}\${TYPE}" "" "Cutline project"
    WriteRegStr HKCU "${CLASSES}\${TYPE}\DefaultIcon" "" "$INSTDIR\Cutline.exe,0"
    WriteRegStr HKCU "${CLASSES}\${TYPE}\shell\open\command" "" '"$INSTDIR\Cutline.exe" "%1"'
    !insertmacro TellExplorer

    WriteRegStr HKCU "${ENTRY}" DisplayName Cutline
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\Cutline.exe"
    WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    Delete "$SMPROGRAMS\Cutline.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\.cutline" ""
    ${If} $0 == "${TYPE}"
        DeleteRegKey HKCU "${CLASSES}\.cutline"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${TYPE}"
    !insertmacro TellExplorer
    Delete "$INSTDIR\Uninstall.exe"
    RMDir "$INSTDIR"
    DeleteRegKey HKCU "${ENTRY}"
SectionEnd

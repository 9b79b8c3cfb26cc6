/* Stock Book: a classic Win32 form. Each Save adds a line to C:\stock\records.txt.
 * With any argument, it only puts itself in the Start menu, as "Goods Inward". */
#define COBJMACROS
#include <windows.h>
#include <commctrl.h>
#include <oleacc.h>
#include <shlobj.h>
#include <stdio.h>
#include "stock.h"

static HWND form;
static int saved;
/* Known only from the list's notice of a change, as in many real apps. */
static WCHAR warehouse[64];

static LRESULT tell(int control, UINT message, WPARAM first, const void *second) {
    return SendDlgItemMessageW(form, control, message, first, (LPARAM)second);
}

/* In the folder that its shortcut starts it in. */
static void record(const WCHAR *line) {
    char bytes[4096];
    WideCharToMultiByte(CP_UTF8, 0, line, -1, bytes, sizeof bytes, NULL, NULL);
    FILE *file = fopen("records.txt", "ab");
    fprintf(file, "%s;\n", bytes);
    fclose(file);
}

static void clear(void) {
    for (const int *field = (const int[]){ITEM, QUANTITY, PASSWORD, NOTES, 0}; *field; field++)
        SetDlgItemTextW(form, *field, L"");
    CheckDlgButton(form, FRAGILE, BST_UNCHECKED);
    CheckRadioButton(form, STANDARD, EXPRESS, STANDARD);
}

static void save(void) {
    WCHAR item[200], quantity[20], password[60], notes[400], line[1024];
    GetDlgItemTextW(form, ITEM, item, ARRAYSIZE(item));
    GetDlgItemTextW(form, QUANTITY, quantity, ARRAYSIZE(quantity));
    GetDlgItemTextW(form, PASSWORD, password, ARRAYSIZE(password));
    GetDlgItemTextW(form, NOTES, notes, ARRAYSIZE(notes));
    if (_wtoi(quantity) < 1) {
        MessageBoxW(form, L"The quantity must be at least 1.", L"Error", MB_ICONERROR);
        return;
    }
    wsprintfW(line, L"%s|%s|%s|%s|%d|%d|%s", item, quantity, warehouse, password,
              IsDlgButtonChecked(form, FRAGILE), IsDlgButtonChecked(form, EXPRESS), notes);
    record(line);
    tell(SAVED, LVM_INSERTITEMW, 0, &(LVITEMW){.mask = LVIF_TEXT, .iItem = saved, .pszText = item});
    tell(SAVED, LVM_SETITEMTEXTW, saved, &(LVITEMW){.iSubItem = 1, .pszText = quantity});
    wsprintfW(line, L"Saved. Receipt number GR-%d", 1000 + ++saved);
    SetDlgItemTextW(form, STATUS, line);
    clear();
}

static HTREEITEM add_aisle(HTREEITEM parent, WCHAR *name) {
    TVINSERTSTRUCTW item = {.hParent = parent, .item = {.mask = TVIF_TEXT, .pszText = name}};
    return (HTREEITEM)tell(AISLES, TVM_INSERTITEMW, 0, &item);
}

static void fill(void) {
    for (const WCHAR **name = (const WCHAR *[]){L"Leeds", L"Köln", L"Osaka", NULL}; *name; name++)
        tell(WAREHOUSE, CB_ADDSTRING, 0, *name);
    for (int bin = 1; bin <= 60; bin++) {
        WCHAR name[16];
        wsprintfW(name, L"Bin %d", bin);
        tell(BINS, LB_ADDSTRING, 0, name);
    }
    tell(TABS, TCM_INSERTITEMW, 0, &(TCITEMW){.mask = TCIF_TEXT, .pszText = L"Today"});
    tell(TABS, TCM_INSERTITEMW, 1, &(TCITEMW){.mask = TCIF_TEXT, .pszText = L"Earlier"});
    tell(SAVED, LVM_INSERTCOLUMNW, 0, &(LVCOLUMNW){.mask = LVCF_TEXT | LVCF_WIDTH, .cx = 170, .pszText = L"Goods"});
    tell(SAVED, LVM_INSERTCOLUMNW, 1, &(LVCOLUMNW){.mask = LVCF_TEXT | LVCF_WIDTH, .cx = 80, .pszText = L"Units"});
    add_aisle(add_aisle(TVI_ROOT, L"North"), L"Aisle 7");
    /* So this menu is not as the program's file has it. */
    InsertMenuW(GetSubMenu(GetMenu(form), 1), 0, MF_BYPOSITION, IDCLOSE, L"Yesterday");
    clear();
}

static INT_PTR CALLBACK on_sign_in(HWND window, UINT message, WPARAM what, LPARAM detail) {
    WCHAR line[128];
    if (message != WM_COMMAND || what != IDOK) return FALSE;
    int length = GetDlgItemTextW(window, USER_NAME, line, 60);
    line[length] = L':';
    GetDlgItemTextW(window, PASSWORD, line + length + 1, 60);
    record(line);
    return EndDialog(window, 0);
}

static INT_PTR CALLBACK on_form(HWND window, UINT message, WPARAM what, LPARAM detail) {
    WCHAR line[64];
    form = window;
    if (message == WM_INITDIALOG) fill();
    else if (message == WM_CLOSE) EndDialog(window, 0);
    else if (message != WM_COMMAND) return FALSE;
    else if (what == IDCLOSE) EndDialog(window, 0);
    else if (what == IDOK) save();
    else if (what == NEW) clear();
    else if (what == ACCOUNT) DialogBoxW(NULL, MAKEINTRESOURCEW(SIGN_IN), window, on_sign_in);
    else if (what == FREEZE) Sleep(INFINITE);
    else if (what == MAKEWPARAM(WAREHOUSE, CBN_SELCHANGE)) GetDlgItemTextW(form, WAREHOUSE, warehouse, 64);
    else if (what == EXPORT_COUNT) {
        wsprintfW(line, L"count %d, bin %d, tab %d", saved, (int)tell(BINS, LB_GETCURSEL, 0, 0) + 1,
                  (int)tell(TABS, TCM_GETCURSEL, 0, 0) + 1);
        record(line);
    }
    return TRUE;
}

/* The stamp is a control of no known class, which only MSAA calls a button. */
static HRESULT WINAPI stamp_role(IAccessible *self, VARIANT child, VARIANT *role) {
    V_VT(role) = VT_I4;
    V_I4(role) = ROLE_SYSTEM_PUSHBUTTON;
    return S_OK;
}

static HRESULT WINAPI stamp_name(IAccessible *self, VARIANT child, BSTR *name) {
    *name = SysAllocString(L"Stamp");
    return S_OK;
}

static LRESULT CALLBACK on_stamp(HWND window, UINT message, WPARAM what, LPARAM detail) {
    static IAccessible *object;
    static IAccessibleVtbl methods;
    if (message == WM_LBUTTONUP) record(L"stamped");
    if (message != WM_GETOBJECT || (LONG)detail != OBJID_CLIENT) return DefWindowProcW(window, message, what, detail);
    if (!object) {
        CreateStdAccessibleObject(window, OBJID_CLIENT, &IID_IAccessible, (void **)&object);
        methods = *object->lpVtbl;
        methods.get_accRole = stamp_role;
        methods.get_accName = stamp_name;
        object->lpVtbl = &methods;
    }
    return LresultFromObject(&IID_IAccessible, what, (IUnknown *)object);
}

static HRESULT install(void) {
    WCHAR path[MAX_PATH];
    IShellLinkW *link;
    IPersistFile *file;
    CoCreateInstance(&CLSID_ShellLink, NULL, CLSCTX_INPROC_SERVER, &IID_IShellLinkW, (void **)&link);
    GetModuleFileNameW(NULL, path, MAX_PATH);
    IShellLinkW_SetPath(link, path);
    IShellLinkW_SetWorkingDirectory(link, L"C:\\stock");
    IShellLinkW_QueryInterface(link, &IID_IPersistFile, (void **)&file);
    SHGetFolderPathW(NULL, CSIDL_PROGRAMS | CSIDL_FLAG_CREATE, NULL, 0, path);
    return IPersistFile_Save(file, lstrcatW(path, L"\\Goods Inward.lnk"), TRUE);
}

int WINAPI wWinMain(HINSTANCE program, HINSTANCE unused, WCHAR *arguments, int show) {
    CoInitialize(NULL);
    if (*arguments) return FAILED(install());
    InitCommonControls();
    RegisterClassW(&(WNDCLASSW){.lpfnWndProc = on_stamp, .hInstance = program, .lpszClassName = L"Stamp",
                                .hbrBackground = GetSysColorBrush(COLOR_HIGHLIGHT)});
    return DialogBoxW(program, MAKEINTRESOURCEW(MAIN), NULL, on_form);
}

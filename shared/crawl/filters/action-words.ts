// Words of links that change something, such as "Delete". Such a link cannot be tested safely, so only words can tell.
// They are matched in lower case and without accents, as `wordsIn` gives them.

function setOf(...lines: string[]): ReadonlySet<string> {
  return new Set(wordsIn(lines.join(' ')));
}

/** Splits `deleteItem`, `item_delete` and `Eintrag löschen` alike. */
export function wordsIn(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ').toLowerCase();
  const plain = spaced.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
  return plain.normalize().match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
}

/** Verbs that seldom mean anything but an action. */
export const STRONG_VERBS = setOf(
  'delete del remove rm destroy erase trash purge discard revoke deactivate unsubscribe unfollow unwatch unlike',
  'unfriend unpublish unban unblock upvote downvote',
  'löschen loeschen entfernen abbestellen kündigen kuendigen stornieren deaktivieren austreten',
  'supprimer effacer retirer désabonner désinscrire désactiver résilier',
  'eliminar borrar quitar suprimir desactivar excluir apagar remover deletar desativar',
  'elimina eliminare cancella cancellare rimuovi disattiva disiscriviti',
  'verwijder verwijderen opzeggen uitschrijven radera slet slett fjern poista',
  'usuń skasuj smazat odstranit vymazať törlés törölni șterge sil kaldır hapus xóa διαγραφή',
  'удалить udalit отписаться видалити изтрий حذف احذف מחק हटाएं ลบ',
);

/** Verbs that also begin ordinary titles, such as "Leave policy" and "Join the club". */
export const WEAK_VERBS = setOf(
  'clear empty reset cancel close subscribe follow watch like vote ban block lock unlock approve reject accept',
  'decline confirm activate disable enable toggle leave join buy checkout publish restore',
  'leeren abbrechen verlassen beitreten abonnieren sperren bestätigen bestaetigen ablehnen annehmen zurücksetzen',
  'annuler vider quitter rejoindre bloquer confirmer accepter refuser voter',
  'cancelar vaciar abandonar unirse bloquear confirmar aceptar aceitar rechazar votar',
  'annulla svuota abbandona blocca conferma accetta rifiuta annuleren verlaten blokkeren bevestigen',
  'anuluj opuść zablokuj отменить очистить покинуть заблокировать подтвердить подписаться',
);

/** What such verbs act on. */
export const OBJECTS = setOf(
  'all account profile user member friend item entry post comment message thread topic file photo image record',
  'group team order booking subscription membership invitation invite request cart basket history session',
  'alle konto eintrag beitrag kommentar nachricht gruppe bestellung warenkorb tout compte commande panier groupe',
  'todo cuenta conta pedido carrito grupo tutto ordine carrello gruppo все аккаунт заказ корзину группу',
);

export const STOP_WORDS = setOf('the this my your from now to do mein meine le la ce mon ma el mi il');

/** Chinese, Japanese and Korean set no space around the verb, which begins or ends a short label. */
export const UNSPACED_ACTION =
  /^(?:删除|刪除|移除|清空|取消|退订|退訂).{0,4}$|^.{0,8}(?:削除|消去|退会|解除|取り消し|删除|刪除|삭제|탈퇴|취소)(?:する|하기)?$/u;

export const ACTION_PHRASE = /^(?:add ?to ?[a-z]+|mark ?(?:all ?)?(?:as ?)?(?:un)?read|ta bort|darse de baja)\b/;

/** Tested on words that are joined by spaces. */
export const LOG_OUT = new RegExp(
  '\\b(?:log|sign) ?(?:me )?(?:out|off)(?![a-z])|abmelden|abmeldung|ausloggen|deconnexion|deconnecter|cerrar sesi|' +
    'desconectar|(?:terminar|encerrar) sess|disconnetti|uitloggen|afmelden|logga ut|logg ut|log ud|kirjaudu ulos|' +
    'wyloguj|odhlasit|kijelentkez|deconectare|cıkıs yap|đang xuat|выити|ログアウト|退出登[录錄]|登出|注销|로그아웃|تسجيل الخروج|' +
    '^(?:salir|sair|esci|keluar|выход|виити|退出)$',
);
